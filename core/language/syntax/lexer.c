/* From source text to tokens. */
#include "core/language/numeral.h"
#include "core/language/syntax/compiler.h"
#include "core/language/text.h"

#include <stdlib.h>

typedef struct lexer {
    js_compiler *compiler;
    const char *at;
    js_place place;
    uint16_t *units;                           /* room for the value of any token */
    uint32_t open[JS_MAX_NESTING], open_count; /* the tokens whose brackets are not closed yet */
    js_token token;                            /* in the making */
} lexer;

static js_token *lexer_tokens(const js_compiler *c) {
    return (js_token *)(void *)c->tokens.data;
}

static bool lexer_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool lexer_is_letter(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$';
}

static bool lexer_sees(const lexer *l, const char *text) {
    return strncmp(l->at, text, strlen(text)) == 0;
}

/* Takes a character. Any end of a line is '\n'. */
static uint32_t lexer_take(lexer *l) {
    l->at += lexer_sees(l, "\r\n");
    uint32_t c = js_utf8_take(&l->at);
    if (c == 0x2028 || c == 0x2029)
        compiler_fail(l->compiler, l->place, "U+%04X ends a line unseen; remove it", c);
    c = c == '\r' ? '\n' : c;
    l->place = c == '\n' ? (js_place){l->place.line + 1, 1}
                         : (js_place){l->place.line, l->place.column + 1};
    return c;
}

static void lexer_skip(lexer *l, size_t count) {
    while (count--)
        lexer_take(l);
}

static void lexer_skip_space(lexer *l) {
    for (const char *next = l->at; *l->at; next = l->at) {
        js_place start = l->place;
        if (lexer_sees(l, "//")) {
            while (*l->at && *l->at != '\n' && *l->at != '\r')
                lexer_take(l);
        } else if (lexer_sees(l, "/*")) {
            const char *end = strstr(l->at + 2, "*/");
            if (!end) {
                compiler_fail(l->compiler, start, "this comment has no \"*/\"");
                return;
            }
            while (l->at < end + 2)
                lexer_take(l);
        } else if (js_is_space(js_utf8_take(&next))) {
            lexer_take(l);
        } else {
            return;
        }
    }
}

static void lexer_keep_text(lexer *l, js_token_kind kind, uint32_t length) {
    js_text *text = compiler_allocate(l->compiler, sizeof *text + 2 * (size_t)length);
    if (!text)
        return;
    text->length = length;
    memcpy(text->units, l->units, 2 * (size_t)length);
    l->token.kind = kind;
    l->token.value = js_of_text(text);
}

static void lexer_word(lexer *l) {
    uint32_t length = 0;
    while (lexer_is_letter(*l->at) || lexer_is_digit(*l->at))
        l->units[length++] = (uint16_t)lexer_take(l);
    lexer_keep_text(l, TOKEN_WORD, length);
}

/* Copies what could be a number, less each `_` that stands between two digits. */
static size_t lexer_take_numeral(lexer *l) {
    bool hex = l->at[0] == '0' && (l->at[1] | 0x20) == 'x', may_have_point = true;
    size_t count = 0;
    for (const char *c = l->at;; c = l->at) {
        bool after_e = count && !hex && (c[-1] | 0x20) == 'e';
        if (!lexer_is_letter(*c) && !lexer_is_digit(*c) && !(*c == '.' && may_have_point) &&
            !(after_e && (*c == '+' || *c == '-')))
            return count;
        bool parts = *c == '_' && lexer_is_digit(c[-1]) && lexer_is_digit(c[1]) &&
                     !(count == 1 && c[-1] == '0');
        may_have_point &= lexer_is_digit(*c) || parts;
        l->units[count] = (uint16_t)lexer_take(l);
        count += !parts;
    }
}

static void lexer_number(lexer *l) {
    size_t count = lexer_take_numeral(l);
    int radix = numeral_radix(l->units, count);
    double number = 0;
    bool sound = radix == 10 ? numeral_read(l->units, count, &number, &(int64_t){0}) == count
                             : count > 2 && numeral_read_whole(l->units + 2, count - 2, radix,
                                                               &number) == count - 2;
    if (!sound || (radix != 10 && number >= 0x1p53))
        compiler_fail(l->compiler, l->token.place, "this is no number that a script can hold");
    else if (count > 1 && l->units[0] == '0' && l->units[1] >= '0' && l->units[1] <= '9')
        compiler_fail(l->compiler, l->token.place, "a number cannot start with 0; leave it out");
    l->token.kind = TOKEN_LITERAL;
    l->token.value = js_number(number);
}

/* The character of `\x41`, `\u0041` or `\u{41}`, after its letter. Above U+10FFFF if it is none. */
static uint32_t lexer_code(lexer *l, uint32_t letter) {
    bool braced = letter == 'u' && *l->at == '{';
    lexer_skip(l, braced);
    size_t wanted = braced ? strspn(l->at, "0123456789abcdefABCDEF") : letter == 'u' ? 4 : 2;
    double code = 0, digit;
    for (size_t i = 0; i < wanted; i++) {
        if (!numeral_read_whole(&(uint16_t){(uint8_t)*l->at}, 1, 16, &digit))
            return UINT32_MAX;
        code = code * 16 + digit;
        lexer_take(l);
    }
    bool closed = !braced || (wanted && *l->at && lexer_take(l) == '}');
    return closed ? (uint32_t)real_min(code, UINT32_MAX) : UINT32_MAX;
}

/* Puts what follows a backslash, and returns how many units that takes. */
static uint32_t lexer_escape(lexer *l, uint16_t *units) {
    static const char letters[] = "nrtbfv", meanings[] = "\n\r\t\b\f\v";
    js_place place = l->place;
    uint32_t c = lexer_take(l);
    const char *known = c < 0x80 ? strchr(letters, (int)c) : NULL;
    if (c == '\n')
        return 0;
    if (c >= '0' && c <= '9')
        c = c == '0' && !lexer_is_digit(*l->at) ? 0 : UINT32_MAX;
    else if (c == 'x' || c == 'u')
        c = lexer_code(l, c);
    else if (known)
        c = (uint32_t)meanings[known - letters];
    if (c <= 0x10ffff)
        return js_units_put(units, c);
    compiler_fail(l->compiler, place, "this is no escape; write \\n, \\x41, \\u0041 or the like");
    return 0;
}

static void lexer_text(lexer *l, char quote) {
    uint32_t length = 0;
    lexer_take(l);
    while (*l->at != quote && !(quote == '`' && lexer_sees(l, "${"))) {
        uint32_t c = *l->at ? lexer_take(l) : 0;
        if (!c || (c == '\n' && quote != '`')) {
            compiler_fail(l->compiler, l->token.place, "this text has no closing %c", quote);
            return;
        }
        length += c == '\\' && *l->at ? lexer_escape(l, l->units + length)
                                      : js_units_put(l->units + length, c);
    }
    lexer_skip(l, *l->at == quote ? 1 : 2);
    lexer_keep_text(l, quote == '`' ? TOKEN_TEMPLATE : TOKEN_LITERAL, length);
}

/* A slash starts a regular expression wherever no value has just ended. */
static bool lexer_expects_value(const lexer *l) {
    size_t count = l->compiler->tokens.size / sizeof(js_token);
    const js_token *last = count ? &lexer_tokens(l->compiler)[count - 1] : NULL;
    if (!last || last->kind == TOKEN_WORD)
        return !last || js_text_is(last->value.text, "return");
    return last->kind == TOKEN_SIGN && !strchr(")]}+-", *last->at);
}

static void lexer_sign(lexer *l) {
    static const char *const long_signs[] = {
        ">>>=", "<!--", "...", "===", "!==", "**=", "<<=", ">>=", ">>>", "&&=", "||=", "?\?=",
        "=>",   "==",   "!=",  "<=",  ">=",  "&&",  "||",  "??",  "?.",  "++",  "--",  "+=",
        "-=",   "*=",   "/=",  "%=",  "&=",  "|=",  "^=",  "<<",  ">>",  "**"};
    size_t size = strchr("{}()[];,<>+-*/%&|^!~?:=.", *l->at) ? 1 : 0;
    for (size_t i = 0; size == 1 && i < COUNT_OF(long_signs); i++)
        size = lexer_sees(l, long_signs[i]) ? strlen(long_signs[i]) : 1;
    if (lexer_sees(l, "?.") && lexer_is_digit(l->at[2]))
        size = 1;
    if (*l->at == '/' && lexer_expects_value(l))
        compiler_fail(l->compiler, l->place,
                      "a script has no regular expressions; use includes, startsWith or split");
    if (!size)
        compiler_fail(
            l->compiler, l->place,
            "U+%04X can only stand in a text or a comment; names are of A to Z, digits, _ and $",
            js_utf8_take(&(const char *){l->at}));
    l->token.kind = TOKEN_SIGN;
    lexer_skip(l, size);
}

/* Pairs the token with the bracket that it closes, and notes the one that it opens. */
static void lexer_match(lexer *l, uint32_t number) {
    static const char openers[] = "([{", closers[] = ")]}";
    js_token *tokens = lexer_tokens(l->compiler), *token = &tokens[number];
    if (token->kind != TOKEN_SIGN && token->kind != TOKEN_TEMPLATE)
        return;
    const char *closer = strchr(closers, *token->at);
    if (closer) {
        js_token *opener = l->open_count ? &tokens[l->open[--l->open_count]] : NULL;
        if (!opener)
            compiler_fail(l->compiler, token->place, "this \"%c\" closes nothing", *closer);
        else if (opener->at[opener->size - 1] != openers[closer - closers])
            compiler_fail(l->compiler, token->place,
                          "this \"%c\" does not close the \"%c\" of line %u", *closer,
                          opener->at[opener->size - 1], opener->place.line);
        else
            opener->mate = number;
    }
    if (!strchr(openers, token->at[token->size - 1]))
        return;
    if (l->open_count == JS_MAX_NESTING)
        compiler_fail(l->compiler, token->place, "a script may nest %d deep", JS_MAX_NESTING);
    else
        l->open[l->open_count++] = number;
}

static void lexer_token(lexer *l) {
    js_compiler *c = l->compiler;
    uint32_t line = l->place.line;
    lexer_skip_space(l);
    l->token = (js_token){.after_newline = l->place.line != line, .at = l->at, .place = l->place};
    const js_token *open = l->open_count ? &lexer_tokens(c)[l->open[l->open_count - 1]] : NULL;
    if (lexer_is_letter(*l->at))
        lexer_word(l);
    else if (lexer_is_digit(*l->at) || (*l->at == '.' && lexer_is_digit(l->at[1])))
        lexer_number(l);
    else if (*l->at == '`' || (*l->at == '}' && open && open->kind == TOKEN_TEMPLATE))
        lexer_text(l, '`');
    else if (*l->at == '"' || *l->at == '\'')
        lexer_text(l, *l->at);
    else if (*l->at)
        lexer_sign(l);
    else if (open)
        compiler_fail(c, open->place, "this \"%c\" is never closed", open->at[open->size - 1]);
    l->token.size = (uint32_t)(l->at - l->token.at);
    camber_buffer_append(&c->tokens, &l->token, sizeof l->token);
    if (c->tokens.failed && !c->failed)
        c->failed = !error_no_memory(c->error);
    if (!c->failed)
        lexer_match(l, (uint32_t)(c->tokens.size / sizeof l->token) - 1);
}

static int lexer_compare(const void *a, const void *b) {
    return js_text_compare((*(js_token *const *)a)->value.text,
                           (*(js_token *const *)b)->value.text);
}

/* Makes equal texts one, and numbers them. */
static void lexer_intern(js_compiler *c) {
    size_t count = 0, all = c->tokens.size / sizeof(js_token);
    js_token **sorted = compiler_allocate(c, all * sizeof(js_token *));
    c->atoms = compiler_allocate(c, all * sizeof(js_text *));
    if (c->failed)
        return;
    for (js_token *token = lexer_tokens(c); token < lexer_tokens(c) + all; token++)
        if (token->value.type == JS_TEXT)
            sorted[count++] = token;
    qsort(sorted, count, sizeof(js_token *), lexer_compare);
    for (size_t i = 0; i < count; i++) {
        if (!i || lexer_compare(&sorted[i - 1], &sorted[i]) != 0) {
            c->atoms[c->atom_count++] = sorted[i]->value.text;
            ((js_text *)sorted[i]->value.text)->atom = c->atom_count;
        }
        sorted[i]->value.text = c->atoms[c->atom_count - 1];
    }
}

void lexer_run(js_compiler *c, const char *source) {
    lexer l = {
        .compiler = c, .at = source, .place = {1, 1}, .units = malloc(2 * strlen(source) + 2)};
    c->failed = !l.units && !error_no_memory(c->error);
    l.at += lexer_sees(&l, "\xef\xbb\xbf") ? 3 : 0;
    while (!c->failed && (!c->tokens.size || l.token.kind != TOKEN_END))
        lexer_token(&l);
    free(l.units);
    lexer_intern(c);
}
