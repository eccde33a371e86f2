// The typed macros, as a C++17 program uses them.
#include <keel/core/array.h>
#include <keel/core/map.h>
#include <keel/core/pointer.h>
#include <keel/core/set.h>

#include <csetjmp>

extern "C" {
#include <cmocka.h>
}

namespace {

struct Point {
    int x, y;
};

struct Sound {
    KeelSharedSelf shared_self;
    int volume;
};

int by_x(const void *a, const void *b) {
    return static_cast<const Point *>(a)->x - static_cast<const Point *>(b)->x;
}

void arrays_work(void **) {
    KEEL_ARRAY(Point) points = {};
    const Point more[] = {{5, 0}, {9, 0}, {8, 0}};
    keel_array_reserve(&points, 2);
    keel_array_add(&points, Point{3, 4});
    keel_array_insert(&points, 0, Point{7, 1});
    keel_array_add_zeroed(&points)->x = 1;
    keel_array_append(&points, more, KEEL_COUNT(more));
    keel_array_sort(&points, by_x);
    assert_int_equal(keel_array_pop(&points).x, 9);
    keel_array_remove(&points, 0);
    keel_array_remove_swap(&points, 0);
    assert_int_equal(keel_array_at(&points, 0).x, 8);
    assert_int_equal(keel_array_last(&points).x, 7);
    keel_array_resize(&points, 5);
    assert_int_equal(keel_array_length(&points), 5);
    keel_array_clear(&points);
    keel_array_free(&points);
}

void maps_and_sets_work(void **) {
    KEEL_MAP(KeelString, Point) places = {};
    char home[] = "home";
    keel_map_reserve(&places, 3);
    keel_map_add(&places, keel_string_borrow("home"), Point{1, 2});
    keel_map_find_or_add(&places, keel_string_borrow(home))->y++;
    const auto &view = places;
    const Point *found = keel_map_find(&view, keel_string_borrow(home));
    assert_true(found && found->y == 3);
    assert_true(keel_map_remove(&places, keel_string_borrow(home)));
    assert_false(keel_map_contains(&view, keel_string_borrow(home)));
    keel_map_clear(&places);
    keel_map_free(&places);

    KEEL_SET(Point) seen = {};
    keel_set_reserve(&seen, 3);
    assert_true(keel_set_add(&seen, Point{1, 2}));
    assert_true(keel_set_contains(&seen, Point{1, 2}));
    assert_false(keel_set_remove(&seen, Point{2, 1}));
    keel_set_clear(&seen);
    keel_set_free(&seen);
}

void smart_pointers_work(void **) {
    typedef KEEL_SHARED_PTR(Sound) SoundPtr;
    typedef KEEL_SHARED_REF(Sound) SoundRef;
    typedef KEEL_WEAK_PTR(Sound) WeakSound;
    typedef KEEL_UNIQUE_PTR(Sound) UniqueSound;
    KeelPointerDesc desc = {};
    desc.self = KEEL_SHARED_SELF(Sound);
    desc.deallocate = [](void *sound) { delete static_cast<Sound *>(sound); };

    SoundRef made = keel_shared_make(SoundRef, &desc);
    WeakSound weak = keel_weak_make(WeakSound, &made);
    WeakSound other = keel_weak_copy(&weak);
    SoundPtr owners[] = {keel_shared_as(SoundPtr, &made), keel_weak_pin(SoundPtr, &other),
                         keel_shared_from_this(SoundPtr, made.object),
                         keel_shared_adopt(SoundPtr, new Sound{}, &desc)};
    SoundRef copy = keel_shared_copy(&made);
    assert_int_equal(keel_shared_count(&made), 5);
    for (SoundPtr &owner : owners) {
        assert_true(keel_shared_is_valid(&owner));
        keel_shared_reset(&owner);
    }
    keel_shared_ref_free(&made);
    keel_shared_ref_free(&copy);
    assert_true(keel_weak_is_expired(&weak));
    keel_weak_reset(&weak);
    keel_weak_reset(&other);

    UniqueSound source = keel_unique_adopt(UniqueSound, new Sound{}, &desc);
    UniqueSound target = keel_unique_move(&source);
    assert_null(source.object);
    source = keel_unique_make(UniqueSound, nullptr);
    keel_unique_reset(&source);
    keel_unique_reset(&target);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(arrays_work),
        cmocka_unit_test(maps_and_sets_work),
        cmocka_unit_test(smart_pointers_work),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
