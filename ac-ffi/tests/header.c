/* A C program written against release 0.1.0. It stands for users' code, so it must never be edited. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ac.h"

/* The release's functions. Declaring one again with other types is an error. */
AcStatus ac_agent_new(const AcKnowledge *knowledge, const AcRow *row, uint64_t seed, AcAgent **out);
void ac_agent_free(AcAgent *agent);
AcStatus ac_agent_decide(AcAgent *agent, const AcKnowledge *knowledge, const AcRow *row, AcAnswer *out);
AcStatus ac_agent_report(AcAgent *agent, const AcKnowledge *knowledge, const AcRow *row);
AcStatus ac_agent_trace(const AcAgent *agent, const AcKnowledge *knowledge, const AcRow *row, AcBuffer *out);
AcStatus ac_agent_interrupt(AcAgent *agent);
AcStatus ac_agent_interrupt_after(AcAgent *agent, uint32_t frames);
AcStatus ac_agent_reset(AcAgent *agent);
AcStatus ac_agent_set_legal(AcAgent *agent, const AcText *actions, size_t count);
AcStatus ac_agent_allow_all(AcAgent *agent);
AcStatus ac_agent_set_mode(AcAgent *agent, uint32_t mode);
AcStatus ac_agent_snapshot(const AcAgent *agent, AcBuffer *out);
AcStatus ac_agent_restore(AcAgent *agent, const uint8_t *bytes, size_t length);
AcStatus ac_knowledge_from_bytes(const uint8_t *bytes, size_t length, AcKnowledge **out);
AcStatus ac_knowledge_load(AcText path, AcKnowledge **out);
AcStatus ac_knowledge_empty(AcText profile, AcKnowledge **out);
void ac_knowledge_free(AcKnowledge *knowledge);
AcStatus ac_knowledge_save(const AcKnowledge *knowledge, AcText path);
AcStatus ac_knowledge_to_bytes(const AcKnowledge *knowledge, AcBuffer *out);
AcStatus ac_knowledge_steps(const AcKnowledge *knowledge, size_t *out);
AcStatus ac_knowledge_merge(const AcKnowledge *first, const AcKnowledge *second, AcKnowledge **out);
AcStatus ac_knowledge_edit(const AcKnowledge *knowledge, AcText edits, AcKnowledge **out);
AcStatus ac_learner_new(const AcKnowledge *knowledge, const AcRow *row, AcText recording, AcText trainer, AcLearner **out);
void ac_learner_free(AcLearner *learner);
AcStatus ac_learner_push(AcLearner *learner, const AcRow *row);
AcStatus ac_learner_end_take(AcLearner *learner);
AcStatus ac_learner_finish(AcLearner *learner, AcKnowledge **out);
AcStatus ac_live_defaults(AcLiveSettings *out);
AcStatus ac_live_new(const AcKnowledge *knowledge, const AcRow *row, const AcLiveSettings *settings, AcKnowledge **out);
AcStatus ac_live_observe(const AcKnowledge *live, const AcRow *row);
AcStatus ac_live_end_take(const AcKnowledge *live);
AcStatus ac_live_set_window(const AcKnowledge *live, double window);
AcStatus ac_live_freeze(const AcKnowledge *live, bool frozen);
AcStatus ac_live_reset(const AcKnowledge *live);
AcStatus ac_live_reward(const AcKnowledge *live, const AcAgent *agent, double amount, size_t *out);
AcStatus ac_live_edit(const AcKnowledge *live, AcText edits);
AcStatus ac_live_reload(const AcKnowledge *live, const AcKnowledge *knowledge);
void ac_buffer_free(AcBuffer *buffer);
AcStatus ac_recorder_new(AcText path, const AcRow *row, AcRecorder **out);
void ac_recorder_free(AcRecorder *recorder);
AcStatus ac_recorder_write(AcRecorder *recorder, const AcRow *row);
AcStatus ac_recorder_write_marked(AcRecorder *recorder, const AcRow *row, const AcAgent *agent);
AcStatus ac_recorder_flush(AcRecorder *recorder);
AcStatus ac_row_new(const AcText *names, size_t count, AcRow **out);
void ac_row_free(AcRow *row);
AcStatus ac_row_column(const AcRow *row, AcText name, size_t *out);
AcStatus ac_row_set_number(AcRow *row, size_t column, double value);
AcStatus ac_row_set_numbers(AcRow *row, size_t first, const double *values, size_t count);
AcStatus ac_row_set_text(AcRow *row, size_t column, AcText value);
AcStatus ac_row_set_bool(AcRow *row, size_t column, bool value);
const char *ac_last_error(void);
const char *ac_last_warnings(void);
const char *ac_version(void);

_Static_assert(AC_STATUS_OK == 0, "its number");
_Static_assert(AC_STATUS_ARGUMENT == 1, "its number");
_Static_assert(AC_STATUS_IO == 2, "its number");
_Static_assert(AC_STATUS_PROFILE == 3, "its number");
_Static_assert(AC_STATUS_SELECTOR == 4, "its number");
_Static_assert(AC_STATUS_RECORDING == 5, "its number");
_Static_assert(AC_STATUS_KNOWLEDGE == 6, "its number");
_Static_assert(AC_STATUS_NEWER_VERSION == 7, "its number");
_Static_assert(AC_STATUS_EDIT == 8, "its number");
_Static_assert(AC_STATUS_MISMATCH == 9, "its number");
_Static_assert(AC_STATUS_LIMIT == 10, "its number");
_Static_assert(AC_STATUS_INTERNAL == 11, "its number");
_Static_assert(AC_ANSWER_KIND_NONE == 0, "its number");
_Static_assert(AC_ANSWER_KIND_ACT == 1, "its number");
_Static_assert(AC_ANSWER_KIND_WAIT == 2, "its number");
_Static_assert(AC_MODE_DRAW == 0, "its number");
_Static_assert(AC_MODE_HEAVIEST == 1, "its number");

/* The release's structs, whose layout a compiled game depends on. */
struct Answer { const char *action; int32_t kind; uint32_t duration, level; };
struct Buffer { uint8_t *data; size_t length; };
struct Settings { const char *trainer, *recording; double window; size_t reach; double rate, decay, bound; };
#define SAME(now, then, field) (sizeof(now) == sizeof(then) && offsetof(now, field) == offsetof(then, field))
#define ANSWER(field) SAME(AcAnswer, struct Answer, field)
#define SETTING(field) SAME(AcLiveSettings, struct Settings, field)
_Static_assert(ANSWER(action) && ANSWER(kind) && ANSWER(duration) && ANSWER(level), "its layout");
_Static_assert(SAME(AcBuffer, struct Buffer, data) && SAME(AcBuffer, struct Buffer, length), "its layout");
_Static_assert(SETTING(trainer) && SETTING(recording) && SETTING(window) && SETTING(reach), "its layout");
_Static_assert(SETTING(rate) && SETTING(decay) && SETTING(bound), "its layout");

static void expect(bool holds, int line) {
    if (!holds) {
        fprintf(stderr, "client.c, line %d: %s\n", line, ac_last_error());
        exit(1);
    }
}
#define EXPECT(condition) expect(condition, __LINE__)
#define OK(call) EXPECT((call) == AC_STATUS_OK)

int main(void) {
    const AcText columns[] = {"distance", "move"}, moves[] = {"taunt", "jab", "forward"};
    AcKnowledge *empty, *learned, *edited, *loaded, *live;
    AcLearner *learner;
    AcAgent *agent;
    AcRow *row;
    AcBuffer bytes, snapshot;
    AcLiveSettings settings;
    AcAnswer answer;
    size_t steps;

    OK(ac_knowledge_empty("recording = { action = 'move', rows = 'decisions' }\n"
                          "attribute = [{ name = 'distance', cuts = [20, 60], near = 1 }]\n"
                          "confidence = [{ abstraction = 0 }, { abstraction = 0, dynamic = true }]",
                          &empty));
    OK(ac_row_new(columns, 2, &row));
    OK(ac_learner_new(empty, row, "sparring", "script", &learner));
    for (int step = 0; step < 3; step++) {
        OK(ac_row_set_number(row, 0, 40.0 * step));
        OK(ac_row_set_text(row, 1, moves[step]));
        OK(ac_learner_push(learner, row));
    }
    OK(ac_learner_finish(learner, &learned));
    OK(ac_knowledge_edit(learned, "[[edit]]\nremove = 'action = taunt'", &edited));
    OK(ac_knowledge_to_bytes(edited, &bytes));
    OK(ac_knowledge_from_bytes(bytes.data, bytes.length, &loaded));
    OK(ac_knowledge_steps(loaded, &steps));
    EXPECT(steps == 2);

    OK(ac_live_defaults(&settings));
    OK(ac_live_new(loaded, row, &settings, &live));
    OK(ac_agent_new(live, row, 7, &agent));
    OK(ac_agent_snapshot(agent, &snapshot));
    OK(ac_agent_restore(agent, snapshot.data, snapshot.length));
    OK(ac_row_set_number(row, 0, 5.0));
    OK(ac_agent_decide(agent, live, row, &answer));
    EXPECT(answer.kind == AC_ANSWER_KIND_ACT && !strcmp(answer.action, "jab") && answer.level == 2);
    OK(ac_row_set_text(row, 1, answer.action));
    OK(ac_agent_report(agent, live, row));
    OK(ac_live_reward(live, agent, 1.0, &steps));
    EXPECT(steps == 1);
    EXPECT(ac_live_edit(live, "[[edit]]\nremvoe = 'action = jab'") == AC_STATUS_EDIT);
    return 0;
}
