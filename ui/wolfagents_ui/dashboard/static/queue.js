// A worker that follows every tab's streams in one session of Gradio's queue. A browser opens only
// six connections to a host, so tabs with one each would lock the seventh out.

const RETRY_MS = 700;
const SILENCE_MS = 25_000; // the server sends something at least every 10 s

const streams = new Set(); // each is {port, id, name, args, headers}
let session = null;
let starting = null;

function serve(port) {
  port.onmessage = ({ data }) => {
    if (data.name) streams.add({ port, ...data });
    else {
      const left = [...streams].find((stream) => stream.port === port && stream.id === data.id);
      if (!streams.delete(left)) return;
    }
    restart(0);
  };
}

/** Gradio can't cancel one stream of a session, so any change begins a new session. */
function restart(wait) {
  session?.abort();
  clearTimeout(starting);
  const { signal } = (session = new AbortController());
  starting = setTimeout(() => streams.size && listen(signal).catch(() => lost(signal)), wait);
}

function lost(signal) {
  if (signal.aborted) return;
  for (const stream of streams) tell(stream, { lost: true });
  restart(RETRY_MS);
}

async function listen(signal) {
  const hash = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const joined = new Map(await Promise.all([...streams].map((stream) => join(stream, hash))));
  // Opened even if it is no longer wanted, since only its closing ends what was joined.
  const events = new EventSource(`/gradio_api/queue/data?session_hash=${hash}`);
  let silence = setTimeout(() => events.onerror(), SILENCE_MS);
  events.onerror = () => {
    events.close();
    lost(signal);
  };
  events.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (signal.aborted || message.msg === "close_stream") {
      clearTimeout(silence);
      return events.close();
    }
    clearTimeout(silence);
    silence = setTimeout(events.onerror, SILENCE_MS);
    if (message.output?.title === "closing" || message.msg === "unexpected_error") lost(signal);
    else if (joined.has(message.event_id)) pass(joined.get(message.event_id), message);
  };
  signal.addEventListener("abort", () => events.readyState === EventSource.OPEN && events.close());
}

async function join(stream, hash) {
  const response = await fetch(`/gradio_api/call/${stream.name}`, {
    method: "POST",
    headers: stream.headers,
    body: JSON.stringify({ data: [stream.args], session_hash: hash }),
    signal: AbortSignal.timeout(SILENCE_MS),
  });
  if (response.status >= 500) throw new Error(response.statusText);
  const answer = await response.json();
  if (!response.ok) pass(stream, { msg: "process_completed", output: answer });
  return [answer.event_id, stream];
}

function pass(stream, { msg, success, output }) {
  if (msg === "process_generating" && output.data[0]) {
    const [news] = output.data;
    Object.assign(stream.args, news.again); // so that the next session misses and repeats nothing
    tell(stream, { news });
  } else if (msg === "process_completed") {
    streams.delete(stream);
    if (!success) tell(stream, { failure: output });
  }
}

const tell = ({ port, id }, message) => port.postMessage({ id, ...message });

if ("onconnect" in self) self.onconnect = ({ ports: [port] }) => serve(port);
else serve(self);
