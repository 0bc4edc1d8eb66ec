/* examples/sequence.rs, through the C interface. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "../../examples/c/common.h"

static const AcText ALL_POSES[] = {"stand", "lean", "punch", "crouch"};
static const AcText MOVES[] = {"jab", "back", "block", "kick"};

static AcAgent *hand_over(AcAgent *agent, const AcKnowledge *knowledge, const AcRow *row) {
    AcBuffer bytes;
    AcAnswer answer;
    check(ac_agent_snapshot(agent, &bytes));
    ac_agent_free(agent);
    check(ac_agent_new(knowledge, row, 99, &agent));
    check(ac_agent_decide(agent, knowledge, row, &answer));
    check(ac_agent_restore(agent, bytes.data, bytes.length));
    ac_buffer_free(&bytes);
    return agent;
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    AcKnowledge *fixed, *live;
    AcLiveSettings settings;
    AcRow *row;
    AcAgent *agent;
    check(ac_knowledge_load(arguments[1], &fixed));
    check(ac_row_new(COLUMN_NAMES, COLUMNS, &row));
    check(ac_live_defaults(&settings));
    settings.window = 200;
    check(ac_live_new(fixed, row, &settings, &live));
    check(ac_agent_new(fixed, row, 7, &agent));
    uint32_t dice = 1;
    for (int turn = 0; turn < 10000; turn++) {
        const AcKnowledge *knowledge = turn < 5000 ? fixed : live;
        check(ac_row_set_number(row, ROUND, turn / 500));
        check(ac_row_set_number(row, SELF_X, roll(&dice, 40)));
        check(ac_row_set_number(row, OPP_X, roll(&dice, 120) + 0.5));
        check(ac_row_set_text(row, OPP_POSE, ALL_POSES[roll(&dice, 4)]));
        check(ac_row_set_bool(row, ON_ROPES, roll(&dice, 8) == 0));
        int event = roll(&dice, 40);
        if (event == 0) check(ac_agent_set_legal(agent, MOVES, 4));
        else if (event == 1) check(ac_agent_set_mode(agent, AC_MODE_HEAVIEST));
        else if (event == 2) check(ac_agent_reset(agent));
        else if (event < 10) check(ac_agent_allow_all(agent));
        else if (event < 20) check(ac_agent_set_mode(agent, AC_MODE_DRAW));
        else if (event == 20) check(ac_agent_set_difficulty(agent, 3, 0.25));
        else if (event < 24) check(ac_agent_clear_difficulty(agent));
        if (!strcmp(arguments[2], "trace")) {
            AcBuffer text;
            check(ac_agent_trace(agent, knowledge, row, &text));
            ac_buffer_free(&text);
        } else if (!strcmp(arguments[2], "snapshot") && turn % 7 == 0) {
            agent = hand_over(agent, knowledge, row);
        }
        AcAnswer answer;
        check(ac_agent_decide(agent, knowledge, row, &answer));
        double stick;
        uint64_t bits = 0;
        check(ac_agent_parameter(agent, "self_x", &stick));
        if (!isnan(stick)) {
            memcpy(&bits, &stick, sizeof bits);
            check(ac_row_set_number(row, SELF_X, stick));
        }
        printf("%d,%s,%u,%u,%" PRIx64 "\n", (int)answer.kind, answer.action, answer.duration, answer.level, bits);
        char move[32];
        snprintf(move, sizeof move, "%.*s", (int)strcspn(answer.action, "+"), answer.action);
        check(ac_row_set_text(row, MOVE, answer.kind == AC_ANSWER_KIND_ACT ? move : "idle"));
        check(ac_agent_report(agent, knowledge, row));
        check(ac_agent_interrupt(agent));
        if (turn >= 5000) {
            size_t changed;
            check(ac_live_reward(live, agent, roll(&dice, 3) - 1, &changed));
            check(ac_row_set_text(row, MOVE, MOVES[roll(&dice, 4)]));
            check(ac_live_observe(live, row));
        }
        if (turn == 7500) check(ac_live_edit(live, "[[edit]]\nban = 'action = hook'"));
    }
    ac_agent_free(agent);
    ac_row_free(row);
    ac_knowledge_free(live);
    ac_knowledge_free(fixed);
    return 0;
}
