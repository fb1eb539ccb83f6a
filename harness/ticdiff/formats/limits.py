"""How large an input may be. Each limit lies far above anything real; docs/files.md lists them."""

MIB = 1 << 20

WAD_BYTES = 256 * MIB
WAD_LUMPS = 1 << 18
DEMO_BYTES = 64 * MIB
DEMO_TICS = 24 * 60 * 60 * 35
DEMO_TEXT_BYTES = 256 * MIB
PATCH_BYTES = 16 * MIB
PATCH_NUMBER = (1 << 18) - 1
NODES_BYTES = 64 * MIB
ZIP_BYTES = 512 * MIB
JSON_BYTES = 16 * MIB
TRACE_LINE_CHARACTERS = 1 << 16
