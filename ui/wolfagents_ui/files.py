"""Writes a user's file so that a failure leaves the old one as it was."""

import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wolfagents.errors import ConfigError


def write_whole(path: Path, content: bytes | Iterable[bytes], advice: str = "") -> None:
    pieces = [content] if isinstance(content, bytes) else content
    target = path.resolve()
    draft = target.with_name(f".wolfagents-{secrets.token_hex(4)}")
    try:
        direct = path.exists() and not path.is_file()  # such as /dev/stdout
        with (path if direct else draft).open("wb") as file:
            file.writelines(pieces)
        if direct:
            return
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise ConfigError(f"Can't write {path}: {error.strerror}.{advice}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
