// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Arithmetic, calls, objects, strings, regular expressions, JSON and exceptions.
// No Array.sort: duktape picks its pivots at random, so instruction counts would vary.
function countPrimes(limit) {
  var composite = [], count = 0;
  for (var n = 2; n < limit; n++) {
    if (composite[n]) continue;
    count++;
    for (var multiple = n * n; multiple < limit; multiple += n) composite[multiple] = true;
  }
  return count;
}

function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function countWords(length) {
  var words = [], seed = 7, seen = {};
  for (var i = 0; i < length; i++) {
    seed = (seed * 1103 + 12345) % 65521;
    words.push((seed % 997).toString(36));
  }
  words.reverse().join(" ").replace(/[a-z]\w*/g, function (word) {
    seen[word] = (seen[word] || 0) + 1;
  });
  return Object.keys(JSON.parse(JSON.stringify(seen))).length;
}

function countThrows(attempts) {
  var caught = 0;
  for (var i = 0; i < attempts; i++) {
    try {
      if (i % 3 == 0) throw new RangeError("attempt " + i);
    } catch (error) {
      caught++;
    }
  }
  return caught;
}

["primes", countPrimes(10000), "fib", fibonacci(21),
 "words", countWords(1500), "throws", countThrows(3000)].join(" ");
