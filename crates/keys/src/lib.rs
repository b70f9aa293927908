//! Private keys, and the signing of permits and seals.
