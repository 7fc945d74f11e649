import { withOutput } from "@hapi/boom";

// The status is under `output`, where Express does not look for it.
function make(statusCode, message) {
  return withOutput({ statusCode, payload: { statusCode, message } }, message);
}
