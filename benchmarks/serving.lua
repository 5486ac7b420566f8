-- For wrk: posts each line of a file as a body, in turn, and prints the figures as JSON.
-- Arguments: the file, and the bodies' content type. LAP in a body makes each request distinct.

local bodies, sent = {}, 0

function init(args)
  for line in io.lines(args[1]) do bodies[#bodies + 1] = line end
  wrk.method, wrk.headers["Content-Type"] = "POST", args[2]
end

function request()
  local body = bodies[sent % #bodies + 1]:gsub("~LAP~", math.floor(sent / #bodies))
  sent = sent + 1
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
