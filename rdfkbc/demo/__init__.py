"""The bundled example: short documents about invented islands, a seed, and a tour of what comes of them."""
