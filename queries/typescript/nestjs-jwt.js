import { verify } from "jsonwebtoken";

function verified(token) {
  return verify(token, "");
}
