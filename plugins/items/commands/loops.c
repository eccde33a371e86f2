// The one file that uses lp_solve. A loop exists if there are numbers of times, none negative, to
// do each action so that no good's balance is negative and the balances add up to more than zero.
// Asking for the greatest sum in a bounded number of times always has an answer, unlike asking for
// any positive one, on which the solver fails when an economy just breaks even.
#include "economy.h"

#include <keel/core/map.h>
#include <keel/core/memory.h>

#include <lpsolve/lp_lib.h>
#include <math.h>

#define TOLERANCE 1e-9
#define LEAST_GAIN 1e-10

enum {
    LARGEST_MULTIPLE = 10000,
    BALANCING_ROUNDS = 100
};

typedef KEEL_ARRAY(size_t) Choice; // Of actions.

typedef struct Search {
    const Economy *economy;
    bool undecided;
} Search;

// Drops the actions that take what none of the others gives. Most of a catalogue goes this way.
static void prune(const Economy *economy, Choice *choice) {
    for (size_t before = SIZE_MAX; choice->count < before;) {
        bool *given = KEEL_NEW_ARRAY(bool, economy->goods.count);
        for (size_t i = 0; i < choice->count; i++) {
            action_mark_given(&economy->actions.items[choice->items[i]], given, true);
        }
        before = choice->count;
        choice->count = 0;
        for (size_t i = 0; i < before; i++) {
            if (action_is_supplied(&economy->actions.items[choice->items[i]], given)) {
                choice->items[choice->count++] = choice->items[i];
            }
        }
        keel_free(given);
    }
}

// Counts and prices can differ by many powers of ten, which the solver's tolerances do not survive.
// So each good and each action is measured in a unit of its own, which brings the amounts near 1.
typedef struct Units {
    KEEL_MAP(size_t, double) goods; ///< The logarithm of the worth of each that occurs.
    double *actions;                ///< How many times each of the choice is done in one unit.
} Units;

static double log_worth(const Units *units, Flow flow) {
    return log(fabs(flow.amount)) + *keel_map_find(&units->goods, flow.good);
}

// Chooses the action's unit, and moves the worth of its goods towards what it implies.
static double balance_action(const Flows *flows, Units *units, double step) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < flows->count; i++) {
        keel_map_find_or_add(&units->goods, flows->items[i].good);
        if (flows->items[i].amount != 0) {
            sum += log_worth(units, flows->items[i]);
            count++;
        }
    }
    double mean = sum / fmax(count, 1);
    for (size_t i = 0; i < flows->count; i++) {
        Flow flow = flows->items[i];
        if (flow.amount != 0) {
            double excess = log_worth(units, flow) - mean;
            *keel_map_find(&units->goods, flow.good) -= step * excess;
        }
    }
    return exp(-mean);
}

static Units choose_units(const Economy *economy, const Choice *choice) {
    Units units = {.actions = KEEL_NEW_ARRAY(double, choice->count)};
    for (int left = BALANCING_ROUNDS; left >= 0; left--) {
        for (size_t i = 0; i < choice->count; i++) {
            units.actions[i] = balance_action(&economy->actions.items[choice->items[i]].flows,
                                              &units, (double)left / BALANCING_ROUNDS);
        }
    }
    return units;
}

// Row 0 is the sum of the balances, row 1 that of the times, and the rest are the goods that occur.
static void add_action(lprec *problem, const Action *action, double times, const Units *units,
                       size_t money) {
    KEEL_MAP(int, double) column = {0};
    keel_map_add(&column, 1, 1.0);
    for (size_t i = 0; i < action->flows.count; i++) {
        Flow flow = action->flows.items[i];
        const double *worth = keel_map_find(&units->goods, flow.good);
        double amount = flow.amount * times * exp(*worth);
        *keel_map_find_or_add(&column, (int)(worth - units->goods.values) + 2) += amount;
        *keel_map_find_or_add(&column, 0) += flow.good <= money ? amount : 0;
    }
    add_columnex(problem, (int)column.count, column.values, column.keys);
    keel_map_free(&column);
}

static lprec *pose(const Economy *economy, const Choice *choice, const Units *units) {
    int rows = (int)units->goods.count + 1;
    lprec *problem = make_lp(rows, 0);
    KEEL_REQUIRE(problem, "keel items audit: out of memory");
    set_verbose(problem, NEUTRAL);
    set_maxim(problem);
    for (int row = 1; row <= rows; row++) {
        set_constr_type(problem, row, row == 1 ? LE : GE);
    }
    set_rh(problem, 1, 1);
    for (size_t i = 0; i < choice->count; i++) {
        add_action(problem, &economy->actions.items[choice->items[i]], units->actions[i], units,
                   economy->money);
    }
    return problem;
}

static void loop_free(Loop *loop) {
    keel_array_free(&loop->actions);
    keel_array_free(&loop->times);
    keel_array_free(&loop->gains);
}

// Replaces `loop` if the chosen actions hold one.
static bool find_among(Search *search, Choice *choice, Loop *loop) {
    prune(search->economy, choice);
    if (choice->count == 0) {
        return false;
    }
    Units units = choose_units(search->economy, choice);
    lprec *problem = pose(search->economy, choice, &units);
    int outcome = solve(problem);
    search->undecided |= outcome != OPTIMAL;
    double *times = NULL;
    bool found = outcome == OPTIMAL && get_objective(problem) > LEAST_GAIN &&
                 get_ptr_variables(problem, &times);
    if (found) {
        loop_free(loop);
    }
    for (size_t i = 0; found && i < choice->count; i++) {
        if (times[i] > 0) {
            keel_array_add(&loop->actions, choice->items[i]);
            keel_array_add(&loop->times, times[i] * units.actions[i]);
        }
    }
    delete_lp(problem);
    keel_map_free(&units.goods);
    keel_free(units.actions);
    search->undecided |= found && loop->actions.count == 0;
    return loop->actions.count > 0 && found;
}

// The solver also uses actions that merely multiply what the loop has gained.
static void leave_out_bystanders(Search *search, Loop *loop) {
    for (size_t next = 0; next < loop->actions.count;) {
        Choice others = {0};
        keel_array_append(&others, loop->actions.items, loop->actions.count);
        keel_array_remove(&others, next);
        next += !find_among(search, &others, loop);
        keel_array_free(&others);
    }
}

static bool is_whole_when_scaled(const Loop *loop, double scale) {
    for (size_t i = 0; i < loop->times.count; i++) {
        double times = loop->times.items[i] * scale;
        if (fabs(times - round(times)) > TOLERANCE * times) {
            return false;
        }
    }
    return true;
}

static void make_times_whole(Loop *loop) {
    double least = INFINITY;
    for (size_t i = 0; i < loop->times.count; i++) {
        least = fmin(least, loop->times.items[i]);
    }
    for (int multiple = 1; multiple <= LARGEST_MULTIPLE; multiple++) {
        if (is_whole_when_scaled(loop, multiple / least)) {
            for (size_t i = 0; i < loop->times.count; i++) {
                loop->times.items[i] = round(loop->times.items[i] * multiple / least);
            }
            return;
        }
    }
    for (size_t i = 0; i < loop->times.count; i++) {
        loop->times.items[i] /= least;
    }
}

static void add_up_gains(const Economy *economy, Loop *loop) {
    KEEL_MAP(size_t, double) balances = {0};
    for (size_t i = 0; i < loop->actions.count; i++) {
        const Flows *flows = &economy->actions.items[loop->actions.items[i]].flows;
        for (size_t flow = 0; flow < flows->count; flow++) {
            *keel_map_find_or_add(&balances, flows->items[flow].good) +=
                flows->items[flow].amount * loop->times.items[i];
        }
    }
    for (size_t i = 0; i < balances.count; i++) {
        if (balances.values[i] > TOLERANCE) {
            keel_array_add(&loop->gains, (Flow){balances.keys[i], balances.values[i]});
        }
    }
    keel_map_free(&balances);
}

// Uses the kinds of action up to `last_kind`, and none that is `spent`.
static bool add_next_loop(Search *search, ActionKind last_kind, bool *spent, Loops *loops) {
    const Economy *economy = search->economy;
    Choice choice = {0};
    for (size_t i = 0; i < economy->actions.count; i++) {
        if (!spent[i] && economy->actions.items[i].kind <= last_kind) {
            keel_array_add(&choice, i);
        }
    }
    Loop loop = {0};
    bool found = find_among(search, &choice, &loop);
    keel_array_free(&choice);
    if (found) {
        leave_out_bystanders(search, &loop);
        make_times_whole(&loop);
        add_up_gains(economy, &loop);
        for (size_t i = 0; i < loop.actions.count; i++) {
            spent[loop.actions.items[i]] = true;
        }
        keel_array_add(loops, loop);
    }
    return found;
}

bool loops_find(const Economy *economy, Loops *loops) {
    // Crafting comes first, so that a loop of recipes is never blamed on prices.
    static const ActionKind last_kinds[] = {ACTION_USE_AS_TAG, ACTION_SELL};
    Search search = {economy, false};
    bool *spent = KEEL_NEW_ARRAY(bool, economy->actions.count);
    for (size_t pass = 0; pass < KEEL_COUNT(last_kinds);) {
        pass += !add_next_loop(&search, last_kinds[pass], spent, loops);
    }
    keel_free(spent);
    return !search.undecided;
}

void loops_free(Loops *loops) {
    for (size_t i = 0; i < loops->count; i++) {
        loop_free(&loops->items[i]);
    }
    keel_array_free(loops);
}
