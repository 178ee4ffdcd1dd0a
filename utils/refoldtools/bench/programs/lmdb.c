// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Inserts, looks up, scans and deletes in a table and its index, in a file of
// the current directory.
#include <lmdb.h>

#include "workload.h"

enum { Keys = 4096, Changes = 1000, Groups = 61 };

static MDB_dbi Table, Index;

// Removes the record if it is there, and adds it if not.
static void toggle(MDB_txn *Transaction, unsigned Number) {
  static char Text[40];
  unsigned Group = Number % Groups;
  MDB_val Key = {sizeof Number, &Number}, GroupKey = {sizeof Group, &Group};
  MDB_val Record = {8 + Number % 32, Text};
  int Status = mdb_put(Transaction, Table, &Key, &Record, MDB_NOOVERWRITE);
  if (Status == MDB_KEYEXIST) {
    REQUIRE(!mdb_del(Transaction, Table, &Key, 0));
    REQUIRE(!mdb_del(Transaction, Index, &GroupKey, &Key));
  } else {
    REQUIRE(!Status && !mdb_put(Transaction, Index, &GroupKey, &Key, 0));
  }
}

static void scan(MDB_txn *Transaction) {
  MDB_cursor *Cursor;
  MDB_val Group, Key, Record;
  REQUIRE(!mdb_cursor_open(Transaction, Index, &Cursor));
  while (!mdb_cursor_get(Cursor, &Group, &Key, MDB_NEXT)) {
    REQUIRE(!mdb_get(Transaction, Table, &Key, &Record));
    mix((unsigned)Record.mv_size);
  }
  mdb_cursor_close(Cursor);
}

int main(int Count, char **Arguments) {
  const char *Path = "workload.mdb";
  MDB_env *Database;
  REQUIRE(!mdb_env_create(&Database));
  REQUIRE(!mdb_env_set_maxdbs(Database, 2));
  REQUIRE(!mdb_env_set_mapsize(Database, 16 << 20));
  REQUIRE(!mdb_env_open(Database, Path, MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC,
                        0600));
  remove(Path);
  for (int Round = atoi(Arguments[1]); Round > 0; --Round) {
    MDB_txn *Transaction;
    REQUIRE(!mdb_txn_begin(Database, 0, 0, &Transaction));
    REQUIRE(!mdb_dbi_open(Transaction, "table", MDB_CREATE | MDB_INTEGERKEY,
                          &Table));
    REQUIRE(
        !mdb_dbi_open(Transaction, "index", MDB_CREATE | MDB_DUPSORT, &Index));
    for (int I = 0; I < Changes; ++I)
      toggle(Transaction, nextRandom() % Keys);
    scan(Transaction);
    REQUIRE(!mdb_txn_commit(Transaction));
  }
  mdb_env_close(Database);
  return printChecksum();
}
