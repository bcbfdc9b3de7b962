<?php

function greeting($name)
{
    return "Hello, $name, from v1";
}
