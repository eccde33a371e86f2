#include "support/test.h"

#include <keel/core/array.h>
#include <keel/core/error_list.h>
#include <keel/core/random.h>

typedef KEEL_ARRAY(int) Numbers;

typedef struct Ranked {
    int rank, arrival, unused;
} Ranked;

enum {
    MODEL_ROOM = 300
};

typedef struct Model {
    int items[2 * MODEL_ROOM];
    size_t count;
} Model;

static void model_insert(Model *model, size_t index, int value) {
    for (size_t i = model->count++; i > index; i--) {
        model->items[i] = model->items[i - 1];
    }
    model->items[index] = value;
}

static void grow_both(Numbers *array, Model *model, KeelRandom *random) {
    int value = keel_random_int(random, 1, 1000000);
    size_t index = keel_random_below(random, (uint32_t)model->count + 1);
    switch (keel_random_below(random, 5)) {
    case 0:
        keel_array_add(array, value);
        model_insert(model, model->count, value);
        break;
    case 1:
        keel_array_insert(array, index, value);
        model_insert(model, index, value);
        break;
    case 2:
        *keel_array_add_zeroed(array) += value;
        model_insert(model, model->count, value);
        break;
    case 3:
        keel_array_append(array, array->items, index / 8);
        for (size_t i = 0; i < index / 8; i++) {
            model_insert(model, model->count, model->items[i]);
        }
        break;
    default:
        keel_array_resize(array, array->count + 1);
        model_insert(model, model->count, 0);
    }
}

static void shrink_both(Numbers *array, Model *model, KeelRandom *random) {
    size_t index = keel_random_below(random, (uint32_t)model->count);
    int last = model->items[--model->count];
    switch (keel_random_below(random, 4)) {
    case 0:
        keel_array_remove(array, index);
        for (size_t i = index; i < model->count; i++) {
            model->items[i] = model->items[i + 1];
        }
        break;
    case 1:
        keel_array_remove_swap(array, index);
        model->items[index] = last;
        break;
    case 2:
        assert_int_equal(keel_array_pop(array), last);
        break;
    default:
        keel_array_resize(array, array->count - 1);
    }
}

TEST(an_array_agrees_with_a_naive_model) {
    for (uint64_t seed = 0; seed < test_size(30, 3000); seed++) {
        KeelRandom random = keel_random_seed(seed);
        Numbers array = {0};
        Model model = {0};
        for (int step = 0; step < 1000; step++) {
            if (model.count == 0 ||
                (model.count < MODEL_ROOM && keel_random_chance(&random, 0.5))) {
                grow_both(&array, &model, &random);
            } else {
                shrink_both(&array, &model, &random);
            }
            assert_int_equal(keel_array_length(&array), model.count);
            assert_true(array.count <= array.capacity);
            assert_memory_equal(array.items, model.items, model.count * sizeof(int));
        }
        keel_array_free(&array);
    }
}

TEST(numbers_have_exact_sizes) {
    size_t found[] = {sizeof(int8_t),  sizeof(int16_t), sizeof(int32_t),
                      sizeof(int64_t), sizeof(float),   sizeof(double)};
    size_t wanted[] = {1, 2, 4, 8, 4, 8};
    assert_memory_equal(found, wanted, sizeof wanted);
}

TEST(clearing_keeps_the_memory_and_freeing_leaves_a_usable_array) {
    Numbers array = {0};
    keel_array_reserve(&array, 100);
    int *items = array.items;
    keel_array_resize(&array, 100);
    keel_array_clear(&array);
    assert_int_equal(keel_array_length(&array), 0);
    keel_array_add(&array, 1);
    assert_ptr_equal(array.items, items);
    keel_array_free(&array);
    keel_array_add(&array, 2);
    assert_int_equal(array.count, 1);
    assert_int_equal(keel_array_last(&array), 2);
    keel_array_free(&array);
}

TEST(values_are_evaluated_once_and_may_come_from_the_growing_array) {
    Numbers array = {0};
    keel_array_add(&array, 7);
    size_t next = 0;
    for (int i = 0; i < 200; i++) {
        keel_array_add(&array, keel_array_at(&array, next++));
        keel_array_insert(&array, 0, keel_array_last(&array));
    }
    assert_int_equal(next, 200);
    for (size_t i = 0; i < 401; i++) {
        assert_int_equal(keel_array_at(&array, i), 7);
    }
    keel_array_free(&array);
}

TEST(elements_stay_aligned_as_the_array_grows) {
    typedef struct Line {
        _Alignas(128) char byte;
    } Line;
    KEEL_ARRAY(Line) lines = {0};
    for (int i = 0; i < 5000; i++) {
        assert_int_equal((uintptr_t)keel_array_add_zeroed(&lines) % 128, 0);
    }
    keel_array_free(&lines);
}

TEST(an_index_out_of_range_is_caught) {
    Numbers array = {0};
    assert_panics("keel_array_pop(&array): the array is empty", (void)keel_array_pop(&array));
    assert_panics("keel_array_last(&array): the array is empty", keel_array_last(&array) = 1);
    keel_array_resize(&array, 3);
    assert_panics("index 3 is out of range; the count is 3", keel_array_at(&array, 3) = 1);
    assert_panics("keel_array_at(&array)", keel_array_at(&array, -1) = 1);
    assert_panics("keel_array_insert: index 4", keel_array_insert(&array, 4, 0));
    assert_panics("keel_array_remove: index 3", keel_array_remove(&array, 3));
    assert_panics("keel_array_remove_swap: index 3", keel_array_remove_swap(&array, 3));
    assert_panics("cannot fit in memory", keel_array_reserve(&array, SIZE_MAX / 2));
    keel_array_free(&array);
}

static int by_rank(const void *a, const void *b) {
    return ((const Ranked *)a)->rank - ((const Ranked *)b)->rank;
}

TEST(sorting_keeps_the_order_of_equal_elements) {
    KeelRandom random = keel_random_seed(1);
    for (int count = 0; count < 130; count++) {
        KEEL_ARRAY(Ranked) sorted = {0}, expected = {0};
        for (int i = 0; i < count; i++) {
            keel_array_add(&sorted, (Ranked){keel_random_int(&random, 0, 9), i, 0});
        }
        for (int rank = 0; rank <= 9; rank++) {
            for (size_t i = 0; i < sorted.count; i++) {
                keel_array_append(&expected, &sorted.items[i], sorted.items[i].rank == rank);
            }
        }
        keel_array_sort(&sorted, by_rank);
        assert_memory_equal(sorted.items, expected.items, sorted.count * sizeof(Ranked));
        keel_array_free(&sorted);
        keel_array_free(&expected);
    }
}

TEST(a_list_of_errors_keeps_each_in_order_and_may_quote_its_own) {
    KeelErrors errors = {0};
    assert_false(keel_errors_add(NULL, KEEL_ERROR_IO, (KeelPlace){0}, "nobody listens"));
    assert_false(keel_errors_add(&errors, KEEL_ERROR_TYPE, (KeelPlace){"a.json", 1, 2}, "bad"));
    for (uint32_t line = 2; line <= 20; line++) {
        keel_errors_add(&errors, KEEL_ERROR_RANGE, (KeelPlace){errors.items[0].file, line, 3},
                        "%s again", errors.items[0].cause);
    }
    for (size_t i = 0; i < 20; i++) {
        const KeelError *error = &keel_array_at(&errors, i);
        assert_int_equal(error->code, i ? KEEL_ERROR_RANGE : KEEL_ERROR_TYPE);
        assert_int_equal(error->line, i + 1);
        assert_string_equal(error->file, "a.json");
        assert_string_equal(error->cause, i ? "bad again" : "bad");
    }
    keel_array_free(&errors);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_array_agrees_with_a_naive_model),
        cmocka_unit_test(numbers_have_exact_sizes),
        cmocka_unit_test(clearing_keeps_the_memory_and_freeing_leaves_a_usable_array),
        cmocka_unit_test(values_are_evaluated_once_and_may_come_from_the_growing_array),
        cmocka_unit_test(elements_stay_aligned_as_the_array_grows),
        cmocka_unit_test(an_index_out_of_range_is_caught),
        cmocka_unit_test(sorting_keeps_the_order_of_equal_elements),
        cmocka_unit_test(a_list_of_errors_keeps_each_in_order_and_may_quote_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
