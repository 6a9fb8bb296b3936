# Steps Golly's installed pattern collection with lifed and with bgolly, and compares them.
#   make conformance ONLY=Breeders GOLLY_PATTERNS=/usr/share/golly/Patterns

.PHONY: conformance

conformance:
	@.make/need build test
	@$(MAKE) -s -j$(JOBS) all
	@node tests/conformance/collection.js $(ONLY)
