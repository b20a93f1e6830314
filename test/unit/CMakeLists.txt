# A sanitized build makes only the programs, and borrows their inputs.
set(PLAIN_BUILD ${PROJECT_BINARY_DIR} CACHE PATH "The build whose kernels and cores the tests read")
add_custom_target(unit-tests)
add_dependencies(test-programs unit-tests)
add_subfolders()

add_custom_target(threaded-tests)
add_dependencies(threaded-tests DriverTests SimulatorTests StubTests)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
