/* The four questions about what is stored, which HTTP and the wire share: `feed`, `runs`,
 * `leaderboard` and `ghost`. docs/results.md has their keys and answers. */
#ifndef SERVER_RESULTS_QUESTION_H
#define SERVER_RESULTS_QUESTION_H

#include "replays/board/board_key.h"
#include "replays/board/feed.h"
#include "server/access/token.h"
#include "server/route/fetch.h"

/* Who asks. Each text is "" if it is not known. */
typedef struct question_reader {
    char account[RUN_NAME_SIZE], name[RUN_NAME_SIZE];
    bool may_read_runs;
    board_key board; /* that it is racing for */
    field_text class_name;
} question_reader;

typedef struct question question;

typedef struct question_kind {
    const char *name;
    const char *const *keys; /* ended by NULL */
    bool is_short;           /* it never takes long */

    /* Private. */
    bool (*read)(question *self, camber_value given, refusal *why);
    bool (*answer)(question *self, service *host);
} question_kind;

extern const question_kind question_feed, question_runs, question_leaderboard, question_ghost;

struct question {
    fetch fetch; /* whose body is a map, or for `runs` a list */

    /* Private. */
    const question_kind *kind;
    question_reader reader;
    uint64_t limit;
    double since, until;
    char account[RUN_NAME_SIZE], name[RUN_NAME_SIZE], scene[RUN_NAME_SIZE];
    union {
        struct {
            feed_cursor after, next;
            bool follows;
            uint64_t looked_ms;
        } feed;
        struct {
            char room[RUN_NAME_SIZE], label[RUN_NAME_SIZE], before[RUN_NAME_SIZE];
            char id[RUN_ID_SIZE], search[RUN_NAME_SIZE];
        } runs;
        struct {
            uint64_t offset, seed, rules;
            bool by_race, around;
        } board;
        char entry[RUN_NAME_SIZE];
    };
};

/* Fills in a question from a map, whose numbers may be written as text, and checks that the reader
 * may ask it. Any thread may call it. The caller then submits its fetch to the lane. */
bool question_read(question *self, const question_kind *kind, const question_reader *asker,
                   camber_value given, service *host, refusal *why);
job_lane *question_lane(const question *self, service *host);

question_reader question_reader_of(const token_claims *claims);

#endif
