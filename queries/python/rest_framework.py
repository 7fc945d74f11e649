"""Django REST framework's views, serializers and policies, as far as they decide the answer or call the project."""

from django.core.exceptions import PermissionDenied as DjangoPermissionDenied
from django.http import Http404
from django.views import View
from rest_framework.exceptions import APIException, AuthenticationFailed, NotAuthenticated, PermissionDenied, Throttled
from rest_framework.fields import run_validation
from rest_framework.request import Request
from rest_framework.response import Response
from specmine import caller, create, delete, find, header, imported, model_of, passes, setting, update


def _safe_methods():
    return ("GET", "HEAD", "OPTIONS")


def _option(name, default):
    return (setting("REST_FRAMEWORK") or {}).get(name, default)


def _configured(name, default):
    return imported((setting("REST_FRAMEWORK") or {}).get(name, default))


class BasePermission:
    def has_permission(self, request, view):
        return True

    def has_object_permission(self, request, view, obj):
        return True


class AllowAny(BasePermission):
    pass


class IsAuthenticated(BasePermission):
    def has_permission(self, request: Request, view):
        return request.user.is_authenticated


class IsAdminUser(BasePermission):
    def has_permission(self, request: Request, view):
        return request.user.is_authenticated and request.user.is_staff


class IsAuthenticatedOrReadOnly(BasePermission):
    def has_permission(self, request: Request, view):
        return request.method in _safe_methods() or request.user.is_authenticated


class DjangoModelPermissions(BasePermission):
    authenticated_users_only = True
    perms_map = {
        "GET": [],
        "POST": ["add_%(model_name)s"],
        "PUT": ["change_%(model_name)s"],
        "PATCH": ["change_%(model_name)s"],
        "DELETE": ["delete_%(model_name)s"],
    }

    def has_permission(self, request: Request, view):
        if self.authenticated_users_only and not request.user.is_authenticated:
            return False
        model = model_of(view.queryset) or model_of(view.serializer_class) or model_of(view)
        for permission in self.perms_map.get(request.method, []):
            if not request.user.has_perm(permission.replace("%(app_label)s.", "") % {"model_name": model.__name__.lower()}):
                return False
        return True


class DjangoModelPermissionsOrAnonReadOnly(DjangoModelPermissions):
    authenticated_users_only = False


class DjangoObjectPermissions(DjangoModelPermissions):
    def has_object_permission(self, request: Request, view, obj):
        return not self.perms_map.get(request.method) or request.user.has_object_permission()


class BaseAuthentication:
    def authenticate(self, request):
        return None

    def authenticate_header(self, request):
        return None


class SessionAuthentication(BaseAuthentication):
    pass


class RemoteUserAuthentication(BaseAuthentication):
    pass


class TokenAuthentication(BaseAuthentication):
    keyword = "Token"

    def authenticate(self, request):
        credentials = header("Authorization")
        return self.authenticate_credentials(credentials) if credentials else None

    def authenticate_credentials(self, key):
        return (caller(), key)

    def authenticate_header(self, request):
        return self.keyword


class BasicAuthentication(TokenAuthentication):
    pass


class JWTAuthentication(TokenAuthentication):
    pass


class JWTStatelessUserAuthentication(JWTAuthentication):
    pass


class JWTCookieAuthentication(JWTAuthentication):
    pass


class OAuth2Authentication(TokenAuthentication):
    pass


class TokenHasScope(BasePermission):
    def has_permission(self, request: Request, view):
        return request.user.is_authenticated and request.user.has_scope(view.required_scopes)


class SimpleRateThrottle:
    def allow_request(self, request, view):
        return not caller().is_rate_limited


class UserRateThrottle(SimpleRateThrottle):
    pass


class AnonRateThrottle(SimpleRateThrottle):
    def allow_request(self, request: Request, view):
        return request.user.is_authenticated or super().allow_request(request, view)


class ScopedRateThrottle(SimpleRateThrottle):
    def allow_request(self, request, view):
        return view.throttle_scope is None or super().allow_request(request, view)


class BaseSerializer:
    instance = None
    partial = False
    given = None

    def __init__(self, instance=None, data=None, partial=False):
        self.instance = instance
        self.partial = partial

    def is_valid(self, raise_exception=False):
        if raise_exception:
            run_validation(self, self.partial)
            return True
        return passes(self, partial=self.partial)

    def save(self, **given):
        self.given = given
        if self.instance is None:
            return self.create(self.validated_data)
        return self.update(self.instance, self.validated_data)


class Serializer(BaseSerializer):
    pass


class ModelSerializer(Serializer):
    def create(self, validated_data):
        return create(model_of(self), values=self.given)

    def update(self, instance, validated_data):
        return update(instance, model_of(self), values=self.given)


class HyperlinkedModelSerializer(ModelSerializer):
    pass


class AuthTokenSerializer(Serializer):
    pass


def exception_handler(exc, context):
    if isinstance(exc, Http404):
        return Response(status=404)
    if isinstance(exc, DjangoPermissionDenied):
        return Response(status=403)
    if isinstance(exc, APIException):
        return Response(status=exc.status_code)
    return None


class APIView(View):
    request: Request
    authentication_classes = _configured("DEFAULT_AUTHENTICATION_CLASSES", [SessionAuthentication, BasicAuthentication])
    permission_classes = _configured("DEFAULT_PERMISSION_CLASSES", [AllowAny])
    throttle_classes = _configured("DEFAULT_THROTTLE_CLASSES", [])
    throttle_scope = None

    def dispatch(self, request):
        self.initial(request)
        return getattr(self, self.action)(request, **self.kwargs)

    def initial(self, request):
        self.perform_authentication(request)
        self.check_permissions(request)
        self.check_throttles(request)

    def get_authenticators(self):
        return [each() for each in self.authentication_classes]

    def get_permissions(self):
        return [permission() for permission in self.permission_classes]

    def get_throttles(self):
        return [each() for each in self.throttle_classes]

    def perform_authentication(self, request):
        for authenticator in self.get_authenticators():
            authenticator.authenticate(request)

    def check_permissions(self, request):
        for permission in self.get_permissions():
            if not permission.has_permission(request, self):
                self.permission_denied(request)

    def check_object_permissions(self, request, obj):
        for permission in self.get_permissions():
            if not permission.has_object_permission(request, self, obj):
                self.permission_denied(request)

    def check_throttles(self, request):
        for throttle in self.get_throttles():
            if not throttle.allow_request(request, self):
                raise Throttled()

    def permission_denied(self, request: Request, message=None):
        if not request.user.is_authenticated:
            raise NotAuthenticated()
        raise PermissionDenied(message)

    def get_authenticate_header(self, request):
        for first in self.get_authenticators():
            return first.authenticate_header(request)
        return None

    def get_exception_handler(self):
        return _configured("EXCEPTION_HANDLER", exception_handler)

    def handle_exception(self, exc):
        # Only a scheme that can challenge the client answers 401.
        if isinstance(exc, (NotAuthenticated, AuthenticationFailed)) and not self.get_authenticate_header(self.request):
            exc.status_code = 403
            return self._answer(exc)
        return self._answer(exc)

    def _answer(self, exc):
        response = self.get_exception_handler()(exc, {})
        if response is None:
            raise exc
        return response


class _FunctionView(APIView):
    def dispatch(self, request):
        self.initial(request)
        return self.function(request, **self.kwargs)


class GenericAPIView(APIView):
    queryset = None
    lookup_field = "pk"
    lookup_url_kwarg = None

    def get_queryset(self):
        return self.queryset

    def filter_queryset(self, queryset):
        return queryset

    def get_object(self):
        visible = self.filter_queryset(self.get_queryset())
        found = find(model_of(self.queryset) or visible, self.kwargs[self.lookup_url_kwarg or self.lookup_field])
        if found is None:
            raise Http404()
        self.check_object_permissions(self.request, found)
        return found

    def get_serializer_class(self):
        return self.serializer_class

    def get_serializer_context(self):
        return {"request": self.request, "view": self}

    def get_serializer(self, instance=None, data=None, partial=False):
        return self.get_serializer_class()(instance, data=data, partial=partial, context=self.get_serializer_context())

    def get_paginated_response(self, data):
        return Response(data)

    wire_pagination_class = _configured("DEFAULT_PAGINATION_CLASS", None)
    wire_filter_backends = _configured("DEFAULT_FILTER_BACKENDS", [])
    wire_filterset_class = None
    wire_search_fields = None

    def wire_get_object(self):
        return self.queryset

    def wire_get_serializer(self, instance=None, data=None, partial=False, many=False):
        return self.get_serializer_class()(instance, data=data, partial=partial, many=many)

    def wire_filter_queryset(self, queryset):
        for backend in self.filter_backends:
            backend().filter_queryset(self.request, queryset, self)
        return queryset

    def wire_paginate_queryset(self, queryset):
        if self.pagination_class is None or not self.pagination_class().is_on():
            return None
        self.pagination_class().paginate_queryset(queryset, self.request)
        return True

    def wire_get_paginated_response(self, data):
        return self.pagination_class().get_paginated_response(data)


class SearchFilter:
    search_param = _option("SEARCH_PARAM", "search")

    def wire_filter_queryset(self, request: Request, queryset, view):
        if view.search_fields is not None:
            request.query_params.get(self.search_param)


class OrderingFilter:
    ordering_param = _option("ORDERING_PARAM", "ordering")

    def wire_filter_queryset(self, request: Request, queryset, view):
        request.query_params.get(self.ordering_param)


class BasePagination:
    def get_paginated_response(self, data):
        return Response(data)

    def wire_is_on(self):
        return True


class PageNumberPagination(BasePagination):
    page_size = _option("PAGE_SIZE", None)
    page_query_param = "page"
    page_size_query_param = None

    def wire_is_on(self):
        return self.page_size is not None or self.page_size_query_param is not None

    def wire_paginate_queryset(self, queryset, request: Request):
        int(request.query_params.get(self.page_query_param))
        int(request.query_params.get(self.page_size_query_param))

    def wire_get_paginated_response(self, data):
        return Response({"count": 0, "next": self.link, "previous": self.link, "results": data})


class LimitOffsetPagination(BasePagination):
    limit_query_param = "limit"
    offset_query_param = "offset"

    def wire_paginate_queryset(self, queryset, request: Request):
        int(request.query_params.get(self.limit_query_param))
        int(request.query_params.get(self.offset_query_param))

    def wire_get_paginated_response(self, data):
        return Response({"count": 0, "next": self.link, "previous": self.link, "results": data})


class CursorPagination(BasePagination):
    cursor_query_param = "cursor"
    page_size_query_param = None

    def wire_paginate_queryset(self, queryset, request: Request):
        request.query_params.get(self.cursor_query_param)
        int(request.query_params.get(self.page_size_query_param))

    def wire_get_paginated_response(self, data):
        return Response({"next": self.link, "previous": self.link, "results": data})


class ListModelMixin:
    def wire_list(self, request):
        queryset = self.filter_queryset(self.get_queryset())
        data = self.get_serializer(queryset, many=True).data
        if self.paginate_queryset(queryset) is None:
            return Response(data)
        return self.get_paginated_response(data)

    def list(self, request):
        return Response(self.filter_queryset(self.get_queryset()))


class CreateModelMixin:
    def create(self, request: Request):
        serializer = self.get_serializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        self.perform_create(serializer)
        return Response(status=201)

    def wire_create(self, request: Request):
        serializer = self.get_serializer(data=request.data)
        self.perform_create(serializer)
        return Response(serializer.data, status=201)

    def perform_create(self, serializer):
        serializer.save()


class RetrieveModelMixin:
    def retrieve(self, request):
        return Response(self.get_object())

    def wire_retrieve(self, request):
        return Response(self.get_serializer(self.get_object()).data)


class UpdateModelMixin:
    def update(self, request: Request, partial=False):
        instance = self.get_object()
        serializer = self.get_serializer(instance, data=request.data, partial=partial or request.method == "PATCH")
        serializer.is_valid(raise_exception=True)
        self.perform_update(serializer)
        return Response(instance)

    def wire_update(self, request: Request, partial=False):
        serializer = self.get_serializer(data=request.data, partial=partial or request.method == "PATCH")
        self.perform_update(serializer)
        return Response(serializer.data)

    def partial_update(self, request):
        return self.update(request, partial=True)

    def perform_update(self, serializer):
        serializer.save()


class DestroyModelMixin:
    def destroy(self, request):
        self.perform_destroy(self.get_object())
        return Response(status=204)

    def perform_destroy(self, instance):
        delete(instance)


class ListAPIView(ListModelMixin, GenericAPIView):
    def get(self, request):
        return self.list(request, **self.kwargs)


class CreateAPIView(CreateModelMixin, GenericAPIView):
    def post(self, request):
        return self.create(request, **self.kwargs)


class RetrieveAPIView(RetrieveModelMixin, GenericAPIView):
    def get(self, request):
        return self.retrieve(request, **self.kwargs)


class UpdateAPIView(UpdateModelMixin, GenericAPIView):
    def put(self, request):
        return self.update(request, **self.kwargs)

    def patch(self, request):
        return self.partial_update(request, **self.kwargs)


class DestroyAPIView(DestroyModelMixin, GenericAPIView):
    def delete(self, request):
        return self.destroy(request, **self.kwargs)


class ListCreateAPIView(ListAPIView, CreateAPIView):
    pass


class RetrieveUpdateAPIView(RetrieveAPIView, UpdateAPIView):
    pass


class RetrieveDestroyAPIView(RetrieveAPIView, DestroyAPIView):
    pass


class RetrieveUpdateDestroyAPIView(RetrieveAPIView, UpdateAPIView, DestroyAPIView):
    pass


class ViewSet(APIView):
    pass


class GenericViewSet(GenericAPIView):
    pass


class ReadOnlyModelViewSet(RetrieveModelMixin, ListModelMixin, GenericViewSet):
    pass


class ModelViewSet(CreateModelMixin, RetrieveModelMixin, UpdateModelMixin, DestroyModelMixin, ListModelMixin, GenericViewSet):
    pass


class ObtainAuthToken(APIView):
    permission_classes = []
    throttle_classes = []
    serializer_class = AuthTokenSerializer

    def get_serializer(self, data=None):
        return self.serializer_class(data=data)

    def post(self, request: Request):
        self.get_serializer(data=request.data).is_valid(raise_exception=True)
        return Response()

    def wire_post(self, request: Request):
        request.data["username"], request.data["password"]
        return Response({"token": ""})
