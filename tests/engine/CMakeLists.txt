keel_add_test(engine)
keel_add_test(spawning)
