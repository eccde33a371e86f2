keel_add_test(engine)
