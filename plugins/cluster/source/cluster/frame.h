/// What the cluster does as a world starts, runs and ends.
#pragma once

#include "cluster.h"
#include "part.h"

/// Holds a world's `Part`. It has no saved field, so it changes neither the hash nor a save.
KEEL_CLASS()
typedef struct KeelClusterPart {
    KeelWorldSubsystem base;
    KEEL_PROPERTY(ignore)
    struct Part *part;
} KeelClusterPart;

/// Has all ranks fail or quit if one has. False if they fail.
bool cluster_stay_together(KeelEngine *engine, Link *link);

/// Shares out a world that has begun play, or that of the checkpoint in `restart` if that is not
/// null.
void part_start(KeelClusterPart *holder, const char *restart);

/// Follows a frame, once the subsystems have ticked, and again if the level `has_changed` or a save
/// was loaded: a checkpoint from before would lack the request for that.
void part_end_frame(Part *part, const KeelCluster *settings, bool has_changed);

#include "frame.gen.h"
