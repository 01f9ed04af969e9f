"""The photo managers that geocap writes for."""

PRESETS = ("xmp", "digikam", "darktable", "immich", "photoprism", "lightroom", "embed")
