/// All of the statetree plugin.
#pragma once

#include <statetree/agent.h>
#include <statetree/common_conditions.h>
#include <statetree/common_tasks.h>
#include <statetree/report.h>
#include <statetree/tree_trait.h>
