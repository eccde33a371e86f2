/// Signals that wait for a later frame.
#pragma once

#include "mass/query.h"

typedef struct Alarm {
    KeelEntity entity;
    KeelName signal;
} Alarm;

typedef KEEL_ARRAY(Alarm) AlarmList;

/// By the number of the frame at whose start they go off.
typedef KEEL_MAP(uint64_t, AlarmList) Alarms;

/// Sends a signal now, or sets an alarm.
void keel_signals_send(World *world, KeelEntity entity, KeelName signal, double delay);

/// Sends those that are due in the frame that is starting.
void keel_signals_ring(World *world);

void keel_alarms_free(Alarms *alarms);
