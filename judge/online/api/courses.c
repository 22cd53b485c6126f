#include "judge/course/zone.h"
#include "judge/online/api/api.h"
#include "judge/online/store/deadlines.h"
#include "judge/online/store/queue.h"

static cJSON *describe_course(struct request *request)
{
    AUTO_JSON cJSON *courses = courses_list(request->db, request->caller.id, request->course);
    return cJSON_DetachItemFromArray(courses, 0);
}

bool get_courses(struct request *request)
{
    return reply_list(request, "courses", courses_list(request->db, request->caller.id, 0));
}

bool get_course(struct request *request)
{
    return reply_json(request, describe_course(request));
}

static bool read_labels(struct request *request, const char **title, const char **term)
{
    return request_line(request, "title", LABEL_LIMIT, title) &&
           request_line(request, "term", LABEL_LIMIT, term) &&
           (!*title || **title || refuse_input(request, "A course needs a title."));
}

static bool set_zone(struct request *request)
{
    const char *name = NULL;
    if (!request_line(request, "time_zone", 100, &name))
        return false;
    AUTO_ZONE struct zone *zone = name ? zone_load(name, &request->error) : NULL;
    if (zone)
        course_set_zone(request->db, request->course, name);
    return !name || zone;
}

bool post_course(struct request *request)
{
    const char *name, *title = NULL, *term = "";
    if (!request_keys(request, 2, KEYS("name", "title", "term", "time_zone")) ||
        !request_line(request, "name", NAME_LIMIT, &name) || !name_check(name, &request->error) ||
        !read_labels(request, &title, &term))
        return false;
    if (!(request->course = course_add(request->db, name, title, term)))
        return refuse(request, REFUSAL_CONFLICT, "There is a course %s already.", name);
    api_record(request, "course.add", title);
    return set_zone(request) && reply_created(request, describe_course(request));
}

bool patch_course(struct request *request)
{
    const char *title = NULL, *term = NULL;
    int archived = -1;
    if (!request_keys(request, 0, KEYS("title", "term", "archived", "time_zone")) ||
        !read_labels(request, &title, &term) || !request_flag(request, "archived", &archived))
        return false;
    AUTO_JSON cJSON *before = describe_course(request);
    course_change(request->db, request->course, title, term, archived);
    if (!set_zone(request))
        return false;
    cJSON *after = describe_course(request);
    api_record_changes(request, "course.change", before, after);
    return reply_json(request, after);
}

bool get_queue(struct request *request)
{
    return reply_json(request, queue_view(request->db, request->course));
}
