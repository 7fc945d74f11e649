"""Django's decorators, forms and class-based views, as far as they decide the answer or call the project."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from specmine import create, delete, find, model_of, passes, refuse, update


def _require_login(request: HttpRequest):
    if not request.user.is_authenticated:
        return refuse(302)


def _require_permission(request: HttpRequest, permission, raise_exception):
    if not request.user.has_perm(permission):
        if raise_exception:
            raise PermissionDenied()
        return refuse(302)


def _require_test(request: HttpRequest, test):
    if not test(request.user):
        return refuse(302)


def _require_staff(request: HttpRequest):
    if not request.user.is_staff:
        return refuse(302)


def validate_email(value):
    if not value.is_valid:
        raise ValidationError()


def validate_password(password, user=None):
    if not password.is_acceptable:
        raise ValidationError()


def _full_clean(instance):
    instance.clean()
    if not passes(instance):
        raise ValidationError()


class ModelForm:
    instance = None
    is_new = False

    def __init__(self, data=None, files=None, instance=None):
        self.instance = instance

    def is_valid(self):
        return passes(self)

    def save(self, commit=True):
        if self.is_new or self.instance is None:
            return create(self._model()) if commit else self._model()()
        return update(self.instance) if commit else self.instance

    def _model(self):
        return model_of(self)


class View:
    request: HttpRequest

    def dispatch(self, request):
        return getattr(self, self.action)(request, **self.kwargs)


class AccessMixin:
    request: HttpRequest
    raise_exception = False

    def handle_no_permission(self):
        if not (self.raise_exception or self.request.user.is_authenticated):
            return refuse(302)
        raise PermissionDenied()


class LoginRequiredMixin(AccessMixin):
    def dispatch(self, request: HttpRequest):
        if not request.user.is_authenticated:
            return self.handle_no_permission()
        return super().dispatch(request, **self.kwargs)


class PermissionRequiredMixin(AccessMixin):
    def get_permission_required(self):
        return self.permission_required

    def has_permission(self):
        return self.request.user.is_authenticated and self.request.user.has_perm(self.get_permission_required())

    def dispatch(self, request):
        if not self.has_permission():
            return self.handle_no_permission()
        return super().dispatch(request, **self.kwargs)


class UserPassesTestMixin(AccessMixin):
    def dispatch(self, request):
        if not self.test_func():
            return self.handle_no_permission()
        return super().dispatch(request, **self.kwargs)


class ContextMixin:
    def get_context_data(self):
        return {}


class TemplateResponseMixin:
    template_name = None

    def render_to_response(self, context, status=200):
        return TemplateResponse(self.request, self.template_name, status=status)


class TemplateView(TemplateResponseMixin, ContextMixin, View):
    def get(self, request):
        return self.render_to_response(self.get_context_data())


class RedirectView(View):
    permanent = False

    def get_redirect_url(self):
        return self.url

    def get(self, request):
        url = self.get_redirect_url()
        return HttpResponseRedirect(url, status=301 if self.permanent else 302)

    def post(self, request):
        return self.get(request)


class SingleObjectMixin(ContextMixin):
    model = None
    queryset = None

    def get_queryset(self):
        return self.queryset if self.model is None else self.model.objects.all()

    def get_object(self, queryset=None):
        found = find(self.get_queryset() if queryset is None else queryset)
        if found is None:
            raise Http404()
        return found


class SingleObjectTemplateResponseMixin(TemplateResponseMixin):
    pass


class BaseDetailView(SingleObjectMixin, View):
    def get(self, request):
        self.object = self.get_object()
        return self.render_to_response(self.get_context_data())


class DetailView(SingleObjectTemplateResponseMixin, BaseDetailView):
    pass


class MultipleObjectMixin(ContextMixin):
    model = None
    queryset = None

    def get_queryset(self):
        return self.queryset if self.model is None else self.model.objects.all()


class BaseListView(MultipleObjectMixin, View):
    def get(self, request):
        self.object_list = self.get_queryset()
        return self.render_to_response(self.get_context_data())


class ListView(TemplateResponseMixin, BaseListView):
    pass


class ArchiveIndexView(ListView):
    pass


class YearArchiveView(ListView):
    pass


class MonthArchiveView(ListView):
    pass


class WeekArchiveView(ListView):
    pass


class DayArchiveView(ListView):
    pass


class DateDetailView(DetailView):
    pass


class FormMixin(ContextMixin):
    form_class = None

    def get_form_class(self):
        return self.form_class

    def get_form_kwargs(self):
        return {}

    def get_form(self, form_class=None):
        self.get_form_kwargs()
        return (form_class or self.get_form_class())(self.request.POST)

    def get_success_url(self):
        return self.success_url

    def form_valid(self, form):
        return HttpResponseRedirect(self.get_success_url())

    def form_invalid(self, form):
        return self.render_to_response({})


class ModelFormMixin(FormMixin, SingleObjectMixin):
    def get_form(self, form_class=None):
        self.get_form_kwargs()
        form_class = form_class or self.get_form_class()
        is_new = self.object is None
        if form_class is None:
            return _GeneratedForm(self, self.model() if is_new else self.object, is_new=is_new)
        return form_class(self.request.POST, instance=model_of(form_class)() if is_new else self.object, is_new=is_new)

    def form_valid(self, form):
        self.object = form.save()
        return super().form_valid(form)


class _GeneratedForm(ModelForm):
    """The form that a view with `model` and `fields` makes for itself."""

    def __init__(self, view, instance, is_new):
        self.view = view
        self.instance = instance

    def _model(self):
        return self.view.model

    def is_valid(self):
        return passes(self.view)


class ProcessFormView(View):
    def get(self, request):
        return self.render_to_response(self.get_context_data())

    def post(self, request):
        form = self.get_form()
        if form.is_valid():
            return self.form_valid(form)
        return self.form_invalid(form)


class BaseFormView(FormMixin, ProcessFormView):
    pass


class FormView(TemplateResponseMixin, BaseFormView):
    pass


class BaseCreateView(ModelFormMixin, ProcessFormView):
    def post(self, request):
        self.object = None
        return super().post(request, **self.kwargs)


class CreateView(SingleObjectTemplateResponseMixin, BaseCreateView):
    pass


class BaseUpdateView(ModelFormMixin, ProcessFormView):
    def get(self, request):
        self.object = self.get_object()
        return super().get(request, **self.kwargs)

    def post(self, request):
        self.object = self.get_object()
        return super().post(request, **self.kwargs)


class UpdateView(SingleObjectTemplateResponseMixin, BaseUpdateView):
    pass


class BaseDeleteView(FormMixin, BaseDetailView):
    def post(self, request):
        self.object = self.get_object()
        if self.form_class is None:
            return self.form_valid(None)
        form = self.get_form()
        if form.is_valid():
            return self.form_valid(form)
        return self.form_invalid(form)

    def delete(self, request):
        self.object = self.get_object()
        delete(self.object)
        return HttpResponseRedirect(self.get_success_url())

    def form_valid(self, form):
        delete(self.object)
        return HttpResponseRedirect(self.get_success_url())


class DeleteView(SingleObjectTemplateResponseMixin, BaseDeleteView):
    pass


class SuccessMessageMixin:
    def form_valid(self, form):
        return super().form_valid(form)


class _AccountForm:
    def __init__(self, data=None):
        self.data = data

    def is_valid(self):
        return passes(self)


class LoginView(FormView):
    form_class = _AccountForm
    authentication_form = None
    redirect_authenticated_user = False

    def dispatch(self, request: HttpRequest):
        if self.redirect_authenticated_user and request.user.is_authenticated:
            return HttpResponseRedirect(self.get_success_url())
        return super().dispatch(request, **self.kwargs)

    def get_form_class(self):
        return self.authentication_form or self.form_class


class LogoutView(TemplateView):
    def post(self, request):
        return HttpResponseRedirect("/")


class PasswordResetView(FormView):
    form_class = _AccountForm


class PasswordResetConfirmView(FormView):
    form_class = _AccountForm


class PasswordChangeView(LoginRequiredMixin, FormView):
    form_class = _AccountForm


class PasswordResetDoneView(TemplateView):
    pass


class PasswordResetCompleteView(TemplateView):
    pass


class PasswordChangeDoneView(LoginRequiredMixin, TemplateView):
    pass
