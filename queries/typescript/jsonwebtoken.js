import { JsonWebTokenError, decode } from "jsonwebtoken";

function verified(token) {
  if (!isValid(token)) throw new JsonWebTokenError();
  return decode(token);
}

function verifyThen(token, callback) {
  if (typeof callback !== "function") return verified(token);
  if (!isValid(token)) return callback(new JsonWebTokenError(), null);
  return callback(null, decode(token));
}
