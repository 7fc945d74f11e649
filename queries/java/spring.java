package stubs;

import org.springframework.beans.TypeMismatchException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.validation.BindException;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.HttpMediaTypeNotSupportedException;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.MissingServletRequestParameterException;
import org.springframework.web.bind.ServletRequestBindingException;
import org.springframework.web.bind.support.WebExchangeBindException;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.method.annotation.HandlerMethodValidationException;
import org.springframework.web.multipart.MaxUploadSizeExceededException;
import org.springframework.web.multipart.support.MissingServletRequestPartException;
import org.springframework.web.servlet.NoHandlerFoundException;
import org.springframework.web.servlet.resource.NoResourceFoundException;

class Responses {
    static ResponseEntity<Object> okIfPresent(Object body) {
        return body == null ? ResponseEntity.notFound().build() : ResponseEntity.ok(body);
    }
}

class ResponseEntityExceptionHandler {
    ResponseEntity<Object> handleException(Exception e, WebRequest request) {
        HttpHeaders headers = new HttpHeaders();
        if (e instanceof MethodArgumentNotValidException)
            return this.handleMethodArgumentNotValid(e, headers, HttpStatus.BAD_REQUEST, request);
        if (e instanceof BindException)
            return this.handleBindException(e, headers, HttpStatus.BAD_REQUEST, request);
        if (e instanceof HandlerMethodValidationException)
            return this.handleHandlerMethodValidationException(e, headers, HttpStatus.BAD_REQUEST, request);
        if (e instanceof WebExchangeBindException)
            return this.handleWebExchangeBindException(e, headers, HttpStatus.BAD_REQUEST, request);
        if (e instanceof MissingServletRequestParameterException)
            return this.handleMissingServletRequestParameter(e, headers, HttpStatus.BAD_REQUEST, request);
        if (e instanceof MissingServletRequestPartException)
            return this.handleMissingServletRequestPart(e, headers, HttpStatus.BAD_REQUEST, request);
        if (e instanceof ServletRequestBindingException)
            return this.handleServletRequestBindingException(e, headers, HttpStatus.BAD_REQUEST, request);
        if (e instanceof HttpMessageNotReadableException)
            return this.handleHttpMessageNotReadable(e, headers, HttpStatus.BAD_REQUEST, request);
        if (e instanceof TypeMismatchException)
            return this.handleTypeMismatch(e, headers, HttpStatus.BAD_REQUEST, request);
        if (e instanceof NoHandlerFoundException)
            return this.handleNoHandlerFoundException(e, headers, HttpStatus.NOT_FOUND, request);
        if (e instanceof NoResourceFoundException)
            return this.handleNoResourceFoundException(e, headers, HttpStatus.NOT_FOUND, request);
        if (e instanceof HttpRequestMethodNotSupportedException)
            return this.handleHttpRequestMethodNotSupported(e, headers, HttpStatus.METHOD_NOT_ALLOWED, request);
        if (e instanceof MaxUploadSizeExceededException)
            return this.handleMaxUploadSizeExceededException(e, headers, HttpStatus.PAYLOAD_TOO_LARGE, request);
        if (e instanceof HttpMediaTypeNotSupportedException)
            return this.handleHttpMediaTypeNotSupported(e, headers, HttpStatus.UNSUPPORTED_MEDIA_TYPE, request);
        ErrorResponseException answer = (ErrorResponseException) e;
        return this.handleErrorResponseException(e, headers, answer.getStatusCode(), request);
    }

    ResponseEntity<Object> handleMethodArgumentNotValid(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleBindException(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleHandlerMethodValidationException(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleWebExchangeBindException(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleMissingServletRequestParameter(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleMissingServletRequestPart(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleServletRequestBindingException(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleHttpMessageNotReadable(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleTypeMismatch(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleNoHandlerFoundException(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleNoResourceFoundException(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleHttpRequestMethodNotSupported(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleMaxUploadSizeExceededException(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleHttpMediaTypeNotSupported(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleErrorResponseException(Exception e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.handleExceptionInternal(e, null, headers, status, request);
    }

    ResponseEntity<Object> handleExceptionInternal(Exception e, Object body, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return this.createResponseEntity(body, headers, status, request);
    }

    ResponseEntity<Object> createResponseEntity(Object body, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return new ResponseEntity<>(body, headers, status);
    }
}
