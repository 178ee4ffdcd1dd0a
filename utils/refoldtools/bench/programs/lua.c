// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The Lua interpreter, running the script named by the second argument.
#include <lauxlib.h>
#include <lualib.h>

#include "workload.h"

static const luaL_Reg Libraries[] = {
    {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
    {LUA_MATHLIBNAME, luaopen_math}, {LUA_STRLIBNAME, luaopen_string},
    {LUA_TABLIBNAME, luaopen_table}, {0, 0}};

int main(int Count, char **Arguments) {
  size_t Size;
  const char *Script = (const char *)readFile(Arguments[2], &Size);
  lua_State *State = luaL_newstate();
  for (const luaL_Reg *Library = Libraries; Library->name; ++Library)
    luaL_requiref(State, Library->name, Library->func, 1);
  for (int Round = atoi(Arguments[1]); Round > 0; --Round) {
    lua_settop(State, 0);
    if (luaL_dostring(State, Script))
      return fputs(lua_tostring(State, -1), stderr), 1;
    for (int Result = lua_gettop(State); Result > 0; --Result)
      mix((unsigned)lua_tointeger(State, Result));
  }
  return printChecksum();
}
