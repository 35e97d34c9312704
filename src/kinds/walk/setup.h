/* What the files of the `walk` kind share. The walk_* calls are members of Kind or Scheme. */
#ifndef GAMECENSUS_KINDS_WALK_SETUP_H
#define GAMECENSUS_KINDS_WALK_SETUP_H

#include "games/walk/walk.h"
#include "job/job.h"
#include "job/sweep.h"
#include "kinds/walk/tables.h"
#include "kinds/walk/tuples.h"

/* A swept key whose values are words, as indices into its choices. */
typedef struct {
    int *choices;
    int64_t length;
} Choices;

typedef struct {
    Choices boards, stops, chooses;
    Tuples leapers, pieces, starts, visits, ps;
    Expressions prefer; /* none unless given */
    Expression *allow;  /* NULL unless given */
    int64_t max_terms;
    bool paths;
    Sweep sweep;
} WalkSetup;

enum { WALK_KERNEL_PORTABLE, WALK_KERNEL_REFERENCE };

/* setup.c */
enum { WALK_KEY_COUNT = 13 };
extern const Key walk_keys[WALK_KEY_COUNT];
Setup *walk_prepare(Job *job, Error *error);
void walk_free_setup(Setup *setup);
void walk_rules_at(const WalkSetup *setup, int64_t config, WalkRules *rules);

/* sequence.c */
bool walk_keeps_table(const Setup *setup, const char *table, Error *error);
const char *walk_swept_column(const Setup *setup);
bool walk_reach(const Job *job, const char *table, const char *index, int64_t last,
                const char **key, char **value, Error *error);

/* plan.c */
bool walk_plan(const Setup *setup, const Planning *planning, Plan *plan, Error *error);

/* unvisited.c */
extern const DerivedTable walk_unvisited;

/* recorder.c */
bool walk_saves(const Setup *setup, size_t kernel);
bool walk_compute(const Task *task, Error *error);

#endif
