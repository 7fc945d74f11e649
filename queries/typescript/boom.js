// The status is under `output`, where Express does not look for it.
class Boom extends Error {
  constructor(message, statusCode) {
    super(message);
    this.isBoom = true;
    this.output = { statusCode, payload: { statusCode, message } };
  }
}

function make(statusCode, message) {
  return new Boom(message, statusCode);
}

export function isBoom(error) {
  return error instanceof Boom;
}
