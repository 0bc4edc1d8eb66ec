/* Records a scripted trainer, learns from it, and lets an agent play.
 *
 *     duel PROFILE FOLDER
 *
 * It writes trainer.csv, duel.ac and agent.csv into the folder. */
#include <string.h>

#include "common.h"

enum { FRAMES = 6000, ROUND_FRAMES = 600, RING = 200 };

typedef struct {
    uint32_t dice;
    int frame, self_x, opp_x, opp_pose;
} Game;

static int clamp(int value, int least, int most) { return value < least ? least : value > most ? most : value; }

/* Raw values go in. The profile bins them. */
static void read_state(const Game *game, AcRow *row) {
    const double numbers[] = {game->frame / ROUND_FRAMES, game->self_x, game->opp_x};
    check(ac_row_set_numbers(row, ROUND, numbers, 3));
    check(ac_row_set_text(row, OPP_POSE, POSES[game->opp_pose]));
    check(ac_row_set_bool(row, ON_ROPES, game->self_x < 10));
}

static void play_frame(Game *game, const char *move) {
    int step = !strcmp(move, "forward") ? 2 : !strcmp(move, "back") ? -3 : 0;
    game->self_x = clamp(game->self_x + step, 0, game->opp_x - 1);
    game->opp_x = clamp(game->opp_x + roll(&game->dice, 7) - 3, game->self_x + 1, RING);
    if (roll(&game->dice, 10) == 0) game->opp_pose = roll(&game->dice, 3);
    if (++game->frame % ROUND_FRAMES == 0) game->self_x = 0, game->opp_x = RING / 2;
}

static const char *scripted_move(Game *game) {
    static const char *const CLOSE[] = {"jab", "jab", "hook", "back"};
    if (game->opp_x - game->self_x >= 20) return roll(&game->dice, 4) ? "forward" : "back";
    return game->opp_pose == 2 ? "block" : CLOSE[roll(&game->dice, 4)];
}

static AcKnowledge *record_and_learn(const char *profile, AcRow *row, const char *path) {
    AcKnowledge *empty, *learned;
    AcLearner *learner;
    AcRecorder *recorder;
    check(ac_knowledge_empty(profile, &empty));
    check(ac_learner_new(empty, row, "trainer.csv", "scripted", &learner));
    check(ac_recorder_new(path, row, &recorder));

    Game game = {1, 0, 0, RING / 2, 0};
    const char *move = NULL;
    while (game.frame < FRAMES) {
        if (game.frame % 4 == 0) move = scripted_move(&game);
        read_state(&game, row);
        check(ac_row_set_text(row, MOVE, move));
        check(ac_recorder_write(recorder, row));
        check(ac_learner_push(learner, row));
        play_frame(&game, move);
    }

    check(ac_recorder_flush(recorder));
    check(ac_learner_finish(learner, &learned));
    ac_recorder_free(recorder);
    ac_learner_free(learner);
    ac_knowledge_free(empty);
    return learned;
}

static void play(const AcKnowledge *knowledge, AcRow *row, const char *path) {
    AcAgent *agent;
    AcRecorder *recorder;
    check(ac_agent_new(knowledge, row, 7, &agent));
    check(ac_recorder_new(path, row, &recorder));

    Game game = {2, 0, 0, RING / 2, 0};
    const char *move = NULL;
    int frames_left = 0, decisions = 0;
    while (game.frame < FRAMES) {
        read_state(&game, row);
        if (frames_left <= 0 || game.frame % ROUND_FRAMES == 0) {
            AcAnswer answer;
            check(ac_agent_decide(agent, knowledge, row, &answer));
            move = answer.kind == AC_ANSWER_KIND_ACT ? answer.action : "idle";
            frames_left = (int)answer.duration;
            decisions++;
        }
        check(ac_row_set_text(row, MOVE, move));
        check(ac_agent_report(agent, knowledge, row));
        check(ac_recorder_write_marked(recorder, row, agent));
        play_frame(&game, move);
        frames_left--;
    }

    AcBuffer why;
    check(ac_agent_trace(agent, knowledge, row, &why));
    printf("made %d decisions; the next would be:\n%s", decisions, (const char *)why.data);
    ac_buffer_free(&why);
    check(ac_recorder_flush(recorder));
    ac_recorder_free(recorder);
    ac_agent_free(agent);
}

int main(int count, char **arguments) {
    static char profile[1 << 16], path[4096];
    FILE *file = count == 3 ? fopen(arguments[1], "rb") : NULL;
    if (!file || !fread(profile, 1, sizeof profile - 1, file)) {
        fputs("usage: duel PROFILE FOLDER\n", stderr);
        return 2;
    }
    fclose(file);

    AcRow *row;
    size_t steps;
    check(ac_row_new(COLUMN_NAMES, COLUMNS, &row));
    snprintf(path, sizeof path, "%s/trainer.csv", arguments[2]);
    AcKnowledge *knowledge = record_and_learn(profile, row, path);
    check(ac_knowledge_steps(knowledge, &steps));
    printf("learned %zu steps\n", steps);
    snprintf(path, sizeof path, "%s/duel.ac", arguments[2]);
    check(ac_knowledge_save(knowledge, path));

    snprintf(path, sizeof path, "%s/agent.csv", arguments[2]);
    play(knowledge, row, path);
    ac_knowledge_free(knowledge);
    ac_row_free(row);
    return 0;
}
