import { ArgumentsHost, Catch, ExceptionFilter, HttpStatus } from '@nestjs/common';
import type { Response } from 'express';
import { DomainError, InvalidStateError } from './errors';

@Catch(DomainError)
export class DomainErrorFilter implements ExceptionFilter {
  catch(error: DomainError, host: ArgumentsHost) {
    const status = error instanceof InvalidStateError ? HttpStatus.CONFLICT : HttpStatus.UNPROCESSABLE_ENTITY;
    const response = host.switchToHttp().getResponse<Response>();
    response.status(status).json({ statusCode: status, message: error.message });
  }
}
