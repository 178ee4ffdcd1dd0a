-- SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
-- Calls, tables, strings, patterns, metatables, coroutines, errors and the compiler.
local function fibonacci(n)
  return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end

local function tree(depth)
  return depth == 0 and {} or {left = tree(depth - 1), right = tree(depth - 1)}
end

local function nodes(node)
  return node.left and 1 + nodes(node.left) + nodes(node.right) or 1
end

local function words(length)
  local list, seen, distinct, seed = {}, {}, 0, 7
  for i = 1, length do
    seed = (seed * 1103 + 12345) % 65521
    list[i] = string.char(97 + seed % 26, 97 + seed % 23):rep(1 + seed % 3)
  end
  table.sort(list, function(a, b) return #a < #b or #a == #b and a:byte() < b:byte() end)
  for word in table.concat(list, " "):gsub("[aeiou]", string.upper):gmatch("%a+") do
    seen[word] = (seen[word] or 0) + 1
  end
  for _ in pairs(seen) do distinct = distinct + 1 end
  return distinct
end

local Point = {}
Point.__index = Point
function Point.new(x, y) return setmetatable({x = x, y = y}, Point) end
function Point.__add(a, b) return Point.new(a.x + b.x, a.y + b.y) end
function Point:length() return math.abs(self.x) + math.abs(self.y) end

local function walk(steps)
  local position = Point.new(0, 0)
  for step in coroutine.wrap(function()
    for i = 1, steps do coroutine.yield(Point.new(i % 5 - 1, i % 3 - 2)) end
  end) do
    position = position + step
  end
  return position:length()
end

local function compile(count)
  local sum = 0
  for i = 1, count do
    local source = "local n = ... for i = 1, 3 do n = n * %d // 2 end assert(n & 1 == 0) return n"
    local ok, value = pcall(load(source:format(i)), 3)
    sum = sum + (ok and value or 1)
  end
  return sum
end

return fibonacci(19), nodes(tree(10)), words(500), walk(800), compile(80)
