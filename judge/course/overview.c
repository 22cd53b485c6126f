#include "judge/course/overview.h"

#include <ctype.h>
#include <math.h>

#include "judge/course/gradebook.h"
#include "judge/result/result_html.h"
#include "validator/diagnose/diagnose.h"

enum {
    TITLE_LIMIT = 80 /* bytes of a diagnosis */
};

/* Finds or makes the cluster with this title and, if `apart`, this example. NULL if memory ran out. */
static struct cluster *add_member(cluster_list *clusters, const char *title, const char *example, bool apart,
                                  size_t index)
{
    struct cluster *cluster = clusters->item, *end = cluster + clusters->count;
    while (cluster < end && (strncmp(cluster->title, title, sizeof cluster->title - 1) != 0 ||
                             (apart && strcmp(strbuf_text(&cluster->example), example) != 0)))
        cluster++;
    if (cluster == end) {
        if (!vec_push(clusters, (struct cluster){.percent = 100}))
            return NULL;
        cluster = &clusters->item[clusters->count - 1];
        snprintf(cluster->title, sizeof cluster->title, "%s", title);
        strbuf_add_text(&cluster->example, example);
    }
    return vec_push(&cluster->members, index) ? cluster : NULL;
}

/* Faulty logs are told apart by their diagnosis, or else by the rule that is broken first. */
static bool add_verdict(cluster_list *faults, const struct result *result, size_t index)
{
    const cJSON *validation = result->verdict == VERDICT_WA ? json_get(result->findings, "validation") : NULL;
    const char *diagnosis = cJSON_GetStringValue(json_get(validation, "diagnosis"));
    const char *kind =
        cJSON_GetStringValue(json_get(cJSON_GetArrayItem(json_get(validation, "faults"), 0), "kind"));
    const char *test =
        cJSON_GetStringValue(json_get(cJSON_GetArrayItem(json_get(validation, "audit"), 0), "test"));
    char title[128];
    if (kind)
        snprintf(title, sizeof title, "Broken rule: %s", kind);
    else if (test)
        snprintf(title, sizeof title, "Unfair randomness: %s", test);
    else
        snprintf(title, sizeof title, "%s", result_html_verdict_title(result->verdict));
    if (!diagnosis)
        return add_member(faults, title, strbuf_text(&result->message), false, index);
    AUTO_FREE char *advice = strndup(diagnosis, diagnosis_advice_length(diagnosis));
    if (!advice)
        return false;
    /* Its first clause names the mistake, and the rest says how to fix it. */
    const size_t clause = strcspn(advice, ".:;");
    const char *cut = clause > TITLE_LIMIT ? memrchr(advice, ' ', TITLE_LIMIT) : NULL;
    snprintf(title, sizeof title, "%.*s%s", (int)(cut ? (size_t)(cut - advice) : clause), advice,
             cut ? "…" : "");
    *title = (char)toupper((unsigned char)*title);
    return add_member(faults, title, advice, true, index);
}

static bool add_faults(cluster_list *faults, const struct result *result, size_t index)
{
    char title[RUBRIC_NAME_SIZE + 32];
    bool added = result->verdict == VERDICT_AC || add_verdict(faults, result, index);
    for (size_t i = 0; i < result->marks.penalty_count && added; i++) {
        snprintf(title, sizeof title, "Penalty: %s", result->marks.penalties[i].name);
        added = *result->marks.penalties[i].unmeasured || add_member(faults, title, "", false, index);
    }
    const cJSON *causes = json_get(result->findings, "causes");
    for (const cJSON *cause = cJSON_IsObject(causes) ? causes->child : NULL; cause && added;
         cause = cause->next) {
        snprintf(title, sizeof title, "Answers lost: %s", cause->string);
        added = add_member(faults, title, "", false, index);
    }
    return added;
}

static bool add_copy(cluster_list *copies, const struct similarity *similarity, size_t index)
{
    char title[16];
    snprintf(title, sizeof title, "%d", similarity->group);
    struct cluster *cluster = add_member(copies, title, "", false, index);
    if (cluster && similarity->percent < cluster->percent)
        cluster->percent = similarity->percent;
    return cluster;
}

static int compare_clusters(const void *a, const void *b)
{
    const size_t first = ((const struct cluster *)a)->members.count,
                 second = ((const struct cluster *)b)->members.count;
    return first != second
               ? (first < second) - (first > second)
               : strverscmp(((const struct cluster *)a)->title, ((const struct cluster *)b)->title);
}

static int compare_grades(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

bool overview_make(const struct class *class, struct overview *overview)
{
    AUTO_FREE double *grades = calloc(class->students.count + 1, sizeof *grades);
    size_t count = 0;
    for (size_t i = 0; grades && i < class->students.count; i++) {
        const struct student *student = &class->students.item[i];
        overview->verdicts[student->result.verdict]++;
        overview->full = student->result.marks.full;
        if (student->result.verdict != VERDICT_JE)
            overview->mean += grades[count++] = student->result.marks.grade;
        if (!add_faults(&overview->faults, &student->result, i) ||
            (student->similarity.percent && !add_copy(&overview->copies, &student->similarity, i)))
            return false;
    }
    if (count) {
        qsort(grades, count, sizeof *grades, compare_grades);
        overview->graded = count;
        overview->mean /= (double)count;
        overview->median = (grades[(count - 1) / 2] + grades[count / 2]) / 2;
        overview->low = grades[0];
        overview->high = grades[count - 1];
    }
    vec_sort(&overview->faults, compare_clusters);
    vec_sort(&overview->copies, compare_clusters);
    return grades;
}

void overview_note_unloaded(const struct class *class, struct string_list *notes)
{
    AUTO_STRING_LIST struct string_list names = {0};
    AUTO_STRBUF struct strbuf series = {0};
    FOREACH_STUDENT (student, class)
        if (student->result.unloaded_weights.count)
            student_list(&names, student);
    string_list_write_series(&series, &names, names.count);
    if (names.count)
        string_list_printf(notes, UNLOADED_NOTE ": %s", strbuf_text(&series));
}

void cluster_free(struct cluster *cluster)
{
    strbuf_free(&cluster->example);
    vec_free(&cluster->members);
}

static void clusters_free(cluster_list *clusters)
{
    for (size_t i = 0; i < clusters->count; i++)
        cluster_free(&clusters->item[i]);
    vec_free(clusters);
}

void overview_free(struct overview *overview)
{
    clusters_free(&overview->faults);
    clusters_free(&overview->copies);
}
