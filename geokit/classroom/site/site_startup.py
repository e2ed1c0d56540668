# A site's kernel runs this as it starts. It runs in the student's namespace, so it defines no name.
__import__("geokit_site").prepare()
