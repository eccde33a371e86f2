keel_add_test(json)
keel_add_test(read SOURCES types.h types.c)
keel_add_test(content SOURCES types.h types.c)
keel_add_test(formats SOURCES types.h types.c)
