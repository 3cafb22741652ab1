"""What an image stands on: the packages of dpkg, apk and rpm, and the toolchains of languages."""
