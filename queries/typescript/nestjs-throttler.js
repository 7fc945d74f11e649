import { ThrottlerException } from "@nestjs/throttler";

export class ThrottlerGuard {
  canActivate(context) {
    if (context.switchToHttp().getRequest().rateLimit.exceeded) this.throwThrottlingException(context);
    return true;
  }

  throwThrottlingException(context) {
    throw new ThrottlerException();
  }
}
