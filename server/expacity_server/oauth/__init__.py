"""Opening a mailbox with a token (XOAUTH2), as Outlook.com and Microsoft 365 require.

It follows these pages, as does the tests' stand-in, and has never been run against Microsoft:
https://learn.microsoft.com/en-us/entra/identity-platform/v2-oauth2-device-code
https://learn.microsoft.com/en-us/entra/identity-platform/refresh-tokens
https://learn.microsoft.com/en-us/exchange/client-developer/legacy-protocols/how-to-authenticate-an-imap-pop-smtp-application-by-using-oauth
"""

from .device_flow import sign_in
from .failures import NeedsHost, NoLogin, TokenRefused
from .login import Login, Responder

__all__ = ["Login", "NeedsHost", "NoLogin", "Responder", "TokenRefused", "sign_in"]
