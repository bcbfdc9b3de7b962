ROOT_URLCONF = "shop.urls"
# A real app lists its hosts here, and takes a SECRET_KEY from a Secret.
ALLOWED_HOSTS = ["*"]
