keel_add_test(subsystem)
