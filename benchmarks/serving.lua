-- For wrk: posts each line of a file as a body, in turn, and prints the figures as JSON.
-- Arguments: the file, the bodies' content type, and the letters that start each new word.
-- A line that starts with a path and a space is put there instead.
-- Each ~NEW~ in a body becomes a word that no request before it had.

local bodies, sent, words, prefix = {}, 0, 0, ""

function init(args)
  for line in io.lines(args[1]) do bodies[#bodies + 1] = line end
  wrk.method, wrk.headers["Content-Type"], prefix = "POST", args[2], args[3]
end

-- All letters, with an ending, so that it is work for a stemmer.
local function new_word()
  words = words + 1
  local letters = tostring(words):gsub("%d", function(digit) return string.char(97 + digit) end)
  return prefix .. letters .. "ations"
end

function request()
  local body = bodies[sent % #bodies + 1]:gsub("~NEW~", new_word)
  sent = sent + 1
  local path, post = body:match("^(/%S+) (.*)")
  if path then return wrk.format("PUT", path, nil, post) end
  return wrk.format(nil, nil, nil, body)
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format(
    '{"requests": %d, "seconds": %f, "p50_ms": %f, "p99_ms": %f, "errors": %d}\n',
    summary.requests, summary.duration / 1e6, latency:percentile(50) / 1e3,
    latency:percentile(99) / 1e3,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
