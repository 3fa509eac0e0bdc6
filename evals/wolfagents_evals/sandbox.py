from wolfagents.testing.sandbox import on_virtual_clock, scratch_store

__all__ = ["on_virtual_clock", "scratch_store"]
