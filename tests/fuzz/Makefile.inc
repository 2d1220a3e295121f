# make fuzz FUZZ_SECONDS=600 FUZZ_TARGETS=spool; see tests/fuzz/fuzz.h.
FUZZ_SECONDS = 60
.PHONY: fuzz
fuzz:
	$(srcdir)/scripts/fuzz --seconds $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# For the build that scripts/fuzz configures.
fuzz-%: tests/fuzz/%.c tests/fuzz/fuzz.c tests/fuzz/fuzz.h libtestsupport.a libanalyze.a libcore.a
	$(AM_V_CCLD)$(COMPILE) -fsanitize=fuzzer -o $@ $(filter %.c,$^) $(LDADD)

fuzz-clr_%: tests/fuzz/clr_%.c tests/fuzz/fuzz.c tests/support/fake_runtime.c tests/fuzz/fuzz.h \
		libtestsupport.a libclr.a libanalyze.a libcore.a
	$(AM_V_CCLD)$(COMPILE) -fsanitize=fuzzer $(FIRST_DEFINITION_WINS) -o $@ $(filter %.c,$^) $(CLR_TEST_LIBS)

# Automake makes these first only for its own targets.
.PHONY: built-sources
built-sources: $(BUILT_SOURCES)
