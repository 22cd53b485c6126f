#include "judge/online/store/identity.h"

cJSON *identity_get(struct db *db)
{
    db_run(db, "CREATE TABLE IF NOT EXISTS data_folder (id TEXT PRIMARY KEY)");
    return db_row(db, "SELECT id FROM data_folder");
}

void identity_set(struct db *db, const char *id)
{
    db_run(db, "INSERT INTO data_folder VALUES ($1)", id);
}
