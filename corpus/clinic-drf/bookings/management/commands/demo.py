import os

from django.core.management import BaseCommand, call_command

from bookings.seed import seed


class Command(BaseCommand):
    help = "Fills an empty database with sample data and serves it on $PORT."

    def handle(self, *args, **options):
        call_command("migrate", verbosity=0)
        seed()
        call_command("runserver", os.environ.get("PORT", "8000"), use_reloader=False)
