"""A model on loopback that plays back a script, in Anthropic's API or in OpenAI's."""

import json
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

SUBTASK = "Look through the app folder (subtask)."


@dataclass
class Call:
    """A tool call. Text in place of arguments is for one of Codex's free-form tools."""

    tool: str
    given: dict | str
    namespace: str | None = None


@dataclass
class Refusal:
    """An HTTP error, given to this request and to every later one."""

    status: int
    error: dict
    headers: tuple = ()


class Request:
    def __init__(self, body):
        self.body = body
        self.messages = body.get("messages") or body["input"]
        self.text = "\n".join(strings_in(body))

    @property
    def is_subagents(self):
        """Its task is given to it, whereas the parent only has it inside a call of its own."""
        given = (m for m in self.messages if m.get("role") != "assistant" and "call_id" not in m)
        return any(SUBTASK in text for text in strings_in(list(given)))

    @property
    def tools(self):
        """Codex lists its tools among the messages."""
        lists = (each.get("tools") or () for each in (self.body, *self.messages))
        offered = (tool for tools in lists for tool in tools)
        return [each.get("name") or each["type"] for tool in offered for each in tool.get("tools", [tool])]  # fmt: skip


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


class ScriptedModel(ThreadingHTTPServer):
    """Each request takes the next step: a Call, a Refusal, or text, which ends the turn."""

    daemon_threads = True
    report = "Nothing to report."
    """A subagent's whole answer."""

    def __init__(self, log):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._log, self._lock, self._ids = log, threading.Lock(), count(1)
        self.play()

    def play(self, *steps):
        self._steps, self.requests, self.subagent_requests = deque(steps), [], []

    def reply_to(self, request):
        with self._lock:
            with self._log.open("a") as log:
                print(json.dumps(request.body), file=log)
            (self.subagent_requests if request.is_subagents else self.requests).append(request)
            if request.is_subagents:
                step = self.report
            elif not self._steps:
                step = "Done."
            else:
                step = (
                    self._steps[0] if isinstance(self._steps[0], Refusal) else self._steps.popleft()
                )
            return step, next(self._ids)


class Exchange(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers["content-length"]))
        dialect = DIALECTS.get(self.path.partition("?")[0])
        if not dialect:
            return self.send_error(404)
        step, number = self.server.reply_to(Request(json.loads(sent)))
        if isinstance(step, Refusal):
            headers = {"content-type": "application/json", **dict(step.headers)}
            return self.answer(step.status, headers, json.dumps({"type": "error", "error": step.error}))  # fmt: skip
        events = (f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n" for kind, fields in dialect(step, number))  # fmt: skip
        return self.answer(200, {"content-type": "text/event-stream"}, "".join(events))

    def do_GET(self):
        self.send_error(404)

    def answer(self, status, headers, text):
        self.send_response(status)
        for name, value in {**headers, "content-length": len(text.encode())}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        """The requests are logged whole."""


def messages_stream(step, number):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step.tool, "input": {}}
        delta, why = (
            {"type": "input_json_delta", "partial_json": json.dumps(step.given)},
            "tool_use",
        )
    else:
        block = {"type": "text", "text": ""}
        delta, why = {"type": "text_delta", "text": step}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    opening = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    return [
        ("message_start", {"message": {**opening, "content": [], "usage": usage}}),
        ("content_block_start", {"index": 0, "content_block": block}),
        ("content_block_delta", {"index": 0, "delta": delta}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": {"stop_reason": why}, "usage": usage}),
        ("message_stop", {}),
    ]


def responses_stream(step, number):
    if isinstance(step, Call):
        item = {"call_id": f"call_{number}", "name": step.tool, "namespace": step.namespace}
        if isinstance(step.given, str):
            item |= {"type": "custom_tool_call", "input": step.given}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(step.given)}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}  # fmt: skip
    response = {"response": {"id": f"resp_{number}"}}
    return [
        ("response.created", response),
        ("response.output_item.done", {"item": item}),
        ("response.completed", response),
    ]


DIALECTS = {"/v1/messages": messages_stream, "/v1/responses": responses_stream}
