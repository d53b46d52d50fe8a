mod color;
mod quick;
mod traced;
