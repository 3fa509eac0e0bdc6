"""Writes a user's file so that a failure leaves the old one as it was."""

import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from wolfagents.errors import ConfigError


def write_whole(path: Path, content: bytes, advice: str = "") -> None:
    target = path.resolve()
    draft = target.with_name(f".wolfagents-{secrets.token_hex(4)}")
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_bytes(content)
            return
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise ConfigError(f"Can't write {path}: {error.strerror}.{advice}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
